#include "simcore/planning/studies/search/picker.hpp"

#include <algorithm>
#include <cmath>

namespace rackcast {
namespace {

// These constants affect only the order of the search, and no figure that it reports.
constexpr double kWaitSlope = 5;  // the wait grows as this power of the load
constexpr double kWaitScale = 6;  // logarithms of waits span about this many times the range of those of capacities

double log_wait(double seconds) { return std::log(seconds + 60); }

/// The logarithms of a design's objectives.
struct Point {
  double cost = 0, wait = 0, capacity = 0;
};

/// The predicted objectives of a design that has not been replayed.
struct Guess {
  std::size_t index = 0;
  Point point;
  double uncertainty = 2;  ///< of the predicted wait
  Point best;              ///< the shortest wait and the most capacity known at its cost or less
  double cost_of_wait = 0, cost_of_capacity = 0, cost_of_both = 0;  ///< the lowest known cost that matches it
  double weight = 1;
  std::optional<double> chance;  ///< that it meets the limits, if the prospect says so

  void observe(const Point& known) {
    const bool waits_less = known.wait <= std::max(log_wait(0), point.wait - uncertainty / 2);
    const bool does_more = known.capacity >= point.capacity;
    if (waits_less) cost_of_wait = std::min(cost_of_wait, known.cost);
    if (does_more) cost_of_capacity = std::min(cost_of_capacity, known.cost);
    if (waits_less && does_more) cost_of_both = std::min(cost_of_both, known.cost);
    if (known.cost <= point.cost) best = {0, std::min(best.wait, known.wait), std::max(best.capacity, known.capacity)};
  }

  /// Returns the area that it would add to the cost-wait and cost-capacity fronts.
  [[nodiscard]] double gain() const {
    const auto above = [](double a, double b) { return std::max(0.0, a - b); };
    return above(cost_of_wait, point.cost) * above(best.wait, point.wait - uncertainty / 2) / kWaitScale +
           above(cost_of_capacity, point.cost) * above(point.capacity, best.capacity) +
           (cost_of_both - point.cost) / 100;
  }
};

double distance(const SketchedDesign& a, const SketchedDesign& b) {
  const ClusterSpec& one = a.candidate.cluster;
  const ClusterSpec& other = b.candidate.cluster;
  const bool same_gpus = std::ranges::equal(one.nodes, other.nodes, {}, &NodeGroupSpec::gpu, &NodeGroupSpec::gpu);
  return 4 * std::abs(std::log(a.sketch.load / b.sketch.load)) +
         std::abs(std::log(static_cast<double>(a.sketch.gpus) / b.sketch.gpus)) + (same_gpus ? 0 : 0.7) +
         (one.fabric == other.fabric ? 0 : 0.1) + (a.candidate.burst == b.candidate.burst ? 0 : 1);
}

Guess guess_at(std::size_t index, const std::vector<Prospect>& prospects,
               const std::vector<const Prospect*>& replayed) {
  const SketchedDesign& design = *prospects[index].design;
  const std::vector<NodeGroupSpec>& groups = design.candidate.cluster.nodes;
  const auto differs = [&](const NodeGroupSpec& group) { return !group.owned && group.gpu != groups.front().gpu; };
  Guess guess{.index = index, .weight = std::ranges::any_of(groups, differs) ? 1.0 : 2.0};  // one GPU model is simpler
  if (const auto& outlook = prospects[index].outlook) {
    const Standing& standing = prospects[index].standing;
    guess.point = {std::log(standing.cost + 1), log_wait(standing.wait_s), std::log(design.sketch.capacity)};
    guess.uncertainty = outlook->uncertainty;
    guess.chance = outlook->chance;
    guess.weight /= 3 + outlook->replays;  // a design that shares replays with others is quicker to confirm
    return guess;
  }
  // The prior is that a fully loaded cluster keeps jobs waiting for two days.
  double weights = 1e-6;
  double sum = weights * (log_wait(2 * kDay.value()) + kWaitSlope * std::log(design.sketch.load));
  for (const Prospect* known : replayed) {
    if (known->design->candidate.burst && !design.candidate.burst) continue;  // cloud bursting shortened its waits
    const double apart = distance(design, *known->design);
    const double weight = std::pow(apart + 0.05, -3);
    weights += weight;
    sum += weight *
           (log_wait(known->standing.wait_s) + kWaitSlope * std::log(design.sketch.load / known->design->sketch.load));
    guess.uncertainty = std::min(guess.uncertainty, 0.1 + apart / 2);
  }
  double wait = std::max(log_wait(0), sum / weights);
  if (const auto& rule = design.candidate.burst; rule && !rule->monthly_cap && rule->accounts.empty())
    wait = std::min(wait, log_wait(rule->after_wait_hours * kHour.value()));
  guess.point = {std::log(prospects[index].standing.cost + 1), wait, std::log(design.sketch.capacity)};
  return guess;
}

/// The cheapest and the largest design that are known to meet the target.
struct Ends {
  double target = 0, cost = 0, capacity = 0;

  void observe(const Point& known) {
    if (known.wait <= target) *this = {target, std::min(cost, known.cost), std::max(capacity, known.capacity)};
  }
  [[nodiscard]] double chance(const Guess& guess) const {
    if (guess.chance) return *guess.chance;
    return 1 / (1 + std::exp(2 * (guess.point.wait - target) / guess.uncertainty));
  }
};

}  // namespace

std::vector<std::size_t> pick(const std::vector<Prospect>& prospects, std::size_t count,
                              std::optional<double> wait_target_s, bool only_cheapest) {
  std::vector<const Prospect*> replayed;
  for (const Prospect& prospect : prospects) {
    if (prospect.is_replayed) replayed.push_back(&prospect);
  }
  std::vector<Guess> guesses;
  Point worst{0, log_wait(30 * kDay.value()), kNever.value()};
  for (std::size_t index = 0; index < prospects.size(); ++index) {
    if (prospects[index].is_replayed) continue;
    const Point& point = guesses.emplace_back(guess_at(index, prospects, replayed)).point;
    worst = {std::max(worst.cost, point.cost + 0.1), worst.wait, std::min(worst.capacity, point.capacity - 0.1)};
  }
  for (Guess& guess : guesses) {
    guess.best = worst;
    guess.cost_of_wait = guess.cost_of_capacity = guess.cost_of_both = worst.cost;
  }
  Ends ends{log_wait(wait_target_s.value_or(1e12)), worst.cost, worst.capacity};
  const auto observe = [&](const Point& known) {
    if (known.wait > ends.target) return;
    ends.observe(known);
    for (Guess& guess : guesses) guess.observe(known);
  };
  for (const Prospect* known : replayed) {
    const Standing& standing = known->standing;
    if (known->is_sound)
      observe({std::log(standing.cost + 1), log_wait(standing.wait_s), std::log(known->design->sketch.capacity)});
  }
  const auto expected_gain = [&](const Guess& guess) {
    const double saving = ends.cost - guess.point.cost;
    const double gain =
        only_cheapest ? saving
                      : guess.gain() + 2 * std::max(0.0, saving) + std::max(0.0, guess.point.capacity - ends.capacity);
    const double chance = guess.weight * ends.chance(guess);
    return gain > 0 ? gain * chance : gain / std::max(chance, 1e-9);
  };

  std::vector<std::size_t> picked;
  while (picked.size() < count && !guesses.empty()) {
    const auto best = std::ranges::max_element(guesses, {}, expected_gain);
    const Guess chosen = *best;
    guesses.erase(best);
    picked.push_back(chosen.index);
    if (picked.size() == count) break;
    if (chosen.chance.value_or(1) > 0.5) observe(chosen.point);
    const SketchedDesign& design = *prospects[chosen.index].design;
    for (Guess& guess : guesses) guess.weight *= std::min(1.0, 0.05 + distance(design, *prospects[guess.index].design));
  }
  return picked;
}

}  // namespace rackcast
