// Finds the Pareto front among an explorer's designs, and picks those to report.
#include <algorithm>
#include <cmath>

#include "simcore/planning/studies/search/explorer.hpp"

namespace rackcast {
namespace {

/// Returns whether `design` makes `other` pointless: it is as good in every objective, or `other` has several steps and
/// it is nearly as good with no more.
bool supersedes(const Design& design, const Design& other) {
  const Standing own = design.standing();
  const Standing its = other.standing();
  if (design.steps > other.steps || (design.steps == other.steps && other.steps <= 1)) return own.is_as_good_as(its);
  return own.is_as_good_as({its.cost * (1 + kCostOfAStep * (other.steps - design.steps)), its.wait_s + kMinute.value(),
                            0.99 * its.capacity});
}

double distance(const Standing& a, const Standing& b) {
  const auto apart = [](double x, double y) { return std::abs(std::log(x / y)); };
  return 2 * apart(a.cost + 1, b.cost + 1) + apart(a.wait_s + 60, b.wait_s + 60) / 6 +
         apart(a.capacity + 1, b.capacity + 1);
}

/// Picks `most` designs from a front that is sorted by cost. It starts with the cheapest, the largest, the one with the
/// shortest wait, and a match for each of the plan's candidates (`rivals`). Each further pick is the farthest from
/// those so far, and a design that no cheaper one beats on waits counts double.
std::vector<Design*> spread_over(const std::vector<Design*>& front, std::size_t most,
                                 const std::vector<Standing>& rivals) {
  if (front.size() <= most) return front;
  std::vector<double> room(front.size(), kNever.value());
  std::vector<double> weight(front.size());
  double shortest = kNever.value();
  for (std::size_t index = 0; index < front.size(); ++index) {
    const double wait = front[index]->standing().wait_s;
    // One whose later years have been replayed costs nothing more to report.
    weight[index] = (wait < shortest ? 2 : 1) * (front[index]->is_complete() ? 3 : 1);
    shortest = std::min(shortest, wait);
  }
  std::vector ends{front.begin(),
                   std::ranges::max_element(front, {}, [](const Design* d) { return d->standing().capacity; }),
                   std::ranges::min_element(front, {}, [](const Design* d) { return d->standing().wait_s; })};
  for (const Standing& rival : rivals) {
    const auto match = std::ranges::find_if(front, [&](const Design* d) { return d->standing().is_as_good_as(rival); });
    if (match != front.end()) ends.push_back(match);
  }
  std::set<std::ptrdiff_t> chosen;
  for (std::size_t turn = 0; chosen.size() < most; ++turn) {
    const std::ptrdiff_t next =
        turn < ends.size() ? ends.at(turn) - front.begin() : std::ranges::max_element(room) - room.begin();
    chosen.insert(next);
    const Standing added = front[static_cast<std::size_t>(next)]->standing();
    for (std::size_t index = 0; index < front.size(); ++index)
      room[index] = std::min(room[index], weight[index] * distance(front[index]->standing(), added));
    room[static_cast<std::size_t>(next)] = -1;
  }
  std::vector<Design*> spread(chosen.size());
  std::ranges::transform(chosen, spread.begin(),
                         [&](std::ptrdiff_t index) { return front[static_cast<std::size_t>(index)]; });
  return spread;
}

}  // namespace

std::vector<Design*> Explorer::front() {
  std::vector<Design*> qualified;
  for (Design& design : designs_) {
    if (qualifies(design)) qualified.push_back(&design);
  }
  const auto by_standing = [](const Design* design) {
    const Standing standing = design->standing();
    return std::tuple(standing.cost, standing.wait_s, -standing.capacity, design->steps);
  };
  std::ranges::stable_sort(qualified, {}, by_standing);
  // A cluster that rents most of its work is offered only as the cheapest, or for want of any other.
  if (!std::ranges::all_of(qualified, &Design::is_mostly_rented)) {
    const Design* cheapest = qualified.front();
    std::erase_if(qualified, [&](const Design* design) { return design != cheapest && design->is_mostly_rented(); });
  }
  std::vector<Design*> front;
  for (Design* design : qualified) {
    if (std::ranges::any_of(front, [&](const Design* other) { return supersedes(*other, *design); })) continue;
    std::erase_if(front, [&](const Design* other) { return supersedes(*design, *other); });
    front.push_back(design);
  }
  return front;
}

/// Lists the designs with one node fewer that may or may not meet the limits. Their replays tell which limit binds.
std::vector<Design*> Explorer::doubtful_smaller_designs(const std::vector<Design*>& designs) {
  std::vector<Design*> doubtful;
  for (const Design* design : designs) {
    const std::optional<Candidate> fewer = space_.one_node_fewer(design->candidate);
    Design* smaller = fewer ? consider(*fewer) : nullptr;
    if (smaller != nullptr && !smaller->is_complete() && is_alive(*smaller) && !qualifies(*smaller) &&
        std::ranges::count(doubtful, smaller) == 0)
      doubtful.push_back(smaller);
  }
  return doubtful;
}

std::vector<const Design*> Explorer::settle(std::size_t most, const Progress& progress) {
  // Its other years may move a design off the front, and bring another onto it.
  for (double done = 0;; done += 0.8 * (1 - done)) {
    std::vector<Standing> rivals;
    for (const Design* own : planned_designs()) {
      if (qualifies(*own)) rivals.push_back(own->standing());
    }
    const std::vector<Design*> chosen = spread_over(front(), most, rivals);
    std::vector<Design*> open = chosen;
    std::erase_if(open, [](const Design* design) { return design->is_complete(); });
    const bool all_years = !open.empty();
    if (open.empty()) open = doubtful_smaller_designs(chosen);
    if (open.empty()) return {chosen.begin(), chosen.end()};
    replay(open, all_years, stage(progress, done, done + 0.8 * (1 - done)));
  }
}

}  // namespace rackcast
