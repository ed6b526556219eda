#include "simcore/planning/studies/search/explorer.hpp"

#include <algorithm>
#include <cmath>

namespace rackcast {
namespace {

double distance(const Standing& a, const Standing& b) {
  const auto apart = [](double x, double y) { return std::abs(std::log(x / y)); };
  return 2 * apart(a.cost + 1, b.cost + 1) + apart(a.wait_s + 60, b.wait_s + 60) / 6 + apart(a.capacity, b.capacity);
}

/// Picks `most` designs from a front that is sorted by cost. It starts with the cheapest, the largest, the one with the
/// shortest wait, and a match for each of the plan's candidates (`rivals`). Each further pick is the farthest from
/// those so far, and a design that no cheaper one beats on waits counts double.
std::vector<Design*> spread_over(const std::vector<Design*>& front, std::size_t most, int years,
                                 const std::vector<Standing>& rivals) {
  if (front.size() <= most) return front;
  std::vector<double> room(front.size(), kNever.value());
  std::vector<double> weight(front.size());
  double shortest = kNever.value();
  for (std::size_t index = 0; index < front.size(); ++index) {
    const double wait = front[index]->standing().wait_s;
    // One whose later years have been replayed costs nothing more to report.
    weight[index] = (wait < shortest ? 2 : 1) * (std::ssize(front[index]->forecast.years) == years ? 100 : 1);
    shortest = std::min(shortest, wait);
  }
  std::vector ends{front.begin(),
                   std::ranges::max_element(front, {}, [](const Design* d) { return d->standing().capacity; }),
                   std::ranges::min_element(front, {}, [](const Design* d) { return d->standing().wait_s; })};
  for (const Standing& rival : rivals)
    ends.push_back(std::ranges::find_if(front, [&](const Design* d) { return d->standing().is_as_good_as(rival); }));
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

Standing Design::standing() const {
  if (!result) return {sketch.tco, 0, sketch.capacity};
  return {result->tco.amount(), result->wait_s.value_or(WaitSummary{}).p95, result->capacity_reference_gpu_hours};
}

bool Design::is_sound() const {
  return result && !result->error && !result->overloaded && result->jobs_unrunnable == 0 &&
         std::ranges::count(result->services, 0, &ServiceResult::gpus) == 0;
}

Explorer::Explorer(Evaluation& evaluation, const Sketcher& sketcher, const DesignLimits& limits, Price price)
    : evaluation_(evaluation), sketcher_(sketcher), limits_(limits), price_(std::move(price)) {
  for (SketchedDesign& design : DesignSpace(evaluation, sketcher, limits).designs()) consider(std::move(design));
}

void Explorer::consider(SketchedDesign design) {
  if (names_.insert(design.candidate.name).second && limits_.admits(design.sketch) &&
      could_carry(design.candidate, design.sketch))
    designs_.push_back({std::move(design)});
}

std::vector<Design*> Explorer::planned_designs() {
  std::vector<Design*> own;
  for (Design& design : designs_) {
    if (std::ranges::count(evaluation_.plan().candidates, design.candidate) > 0) own.push_back(&design);
  }
  return own;
}

bool Explorer::qualifies(const Design& design) const {
  return design.is_sound() && design.standing().wait_s <= limits_.wait_s.value_or(kNever.value());
}

void Explorer::replay(const std::vector<Design*>& designs, int last_year, const Progress& progress) {
  std::vector<CandidateForecast*> forecasts;
  forecasts.reserve(designs.size());
  for (Design* design : designs) {
    design->forecast.candidate = design->candidate;
    forecasts.push_back(&design->forecast);
  }
  // Without growth, later years need a replay only where slots are filled.
  evaluation_.simulate(forecasts, evaluation_.plan().workload.growth == 0 ? evaluation_.years() : last_year, progress);
  for (Design* design : designs) design->result = price_(sketcher_.extend(design->forecast));
}

/// Adds slightly smaller designs, because large clusters are first tried in steps of several nodes.
void Explorer::refine_around(const Design& design) {
  const int nodes = design.candidate.cluster.nodes.front().count;
  for (int fewer = 1; fewer <= nodes / 6; fewer += 1 + fewer / 4) {
    const auto smaller = DesignSpace::resized(design.candidate, -fewer);
    if (smaller && !names_.contains(smaller->name)) consider({*smaller, sketcher_.sketch(*smaller)});
  }
}

void Explorer::explore(std::size_t replays, const Progress& progress, Cost cost) {
  const std::size_t batch = std::max<std::size_t>(
      4, replays / 24 * 2);  // independent of the cores, so that every machine gives the same answer
  const std::vector<Design*> own = cost == nullptr ? planned_designs() : std::vector<Design*>{};
  replay(own, 1, {});
  for (std::size_t done = own.size(); done < replays;) {
    std::vector<Prospect> prospects;
    const Design* cheapest = nullptr;
    double lowest = kNever.value();
    for (const Design& design : designs_) {
      Standing standing = design.standing();
      if (cost != nullptr) standing.cost = cost(design.sketch);
      if (design.result && !design.is_sound()) standing.wait_s = std::max(standing.wait_s, 30 * kDay.value());
      prospects.push_back({&design, standing, design.result.has_value(), design.is_sound()});
      if (qualifies(design) && standing.cost < lowest) std::tie(cheapest, lowest) = std::pair(&design, standing.cost);
    }
    std::vector<Design*> picked;
    for (const std::size_t index : pick(prospects, std::min(batch, replays - done), limits_.wait_s, cost != nullptr)) {
      if (cost == nullptr || prospects[index].standing.cost < lowest) picked.push_back(&designs_[index]);
    }
    if (picked.empty()) return;
    const auto share = [&](std::size_t count) { return static_cast<double>(count) / static_cast<double>(replays); };
    replay(picked, 1, stage(progress, share(done), share(done + picked.size())));
    done += picked.size();
    if (cheapest != nullptr) refine_around(*cheapest);
  }
}

void Explorer::exhaust(const Progress& progress) {
  std::vector<Design*> all(designs_.size());
  std::ranges::transform(designs_, all.begin(), [](Design& design) { return &design; });
  replay(all, evaluation_.years(), progress);
}

std::vector<Design*> Explorer::front() {
  std::vector<Design*> qualified;
  for (Design& design : designs_) {
    if (qualifies(design)) qualified.push_back(&design);
  }
  std::ranges::stable_sort(qualified, {}, [](const Design* design) {
    const Standing standing = design->standing();
    return std::tuple(standing.cost, standing.wait_s, -standing.capacity);
  });
  std::vector<Design*> front;
  for (Design* design : qualified) {
    if (std::ranges::none_of(front,
                             [&](const Design* other) { return other->standing().is_as_good_as(design->standing()); }))
      front.push_back(design);
  }
  return front;
}

std::vector<const Design*> Explorer::settle(std::size_t most, const Progress& progress) {
  // Its later years may move a design off the front, and bring another onto it.
  for (double done = 0;; done += 0.8 * (1 - done)) {
    std::vector<Standing> rivals;
    for (const Design* own : planned_designs()) {
      if (qualifies(*own)) rivals.push_back(own->standing());
    }
    const std::vector<Design*> chosen = spread_over(front(), most, evaluation_.years(), rivals);
    std::vector<Design*> open = chosen;
    std::erase_if(open,
                  [&](const Design* design) { return std::ssize(design->forecast.years) == evaluation_.years(); });
    if (open.empty()) return {chosen.begin(), chosen.end()};
    replay(open, evaluation_.years(), stage(progress, done, done + 0.8 * (1 - done)));
  }
}

}  // namespace rackcast
