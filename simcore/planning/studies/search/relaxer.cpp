#include "simcore/planning/studies/search/relaxer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace rackcast {
namespace {

/// A limit that can be checked without a replay.
struct LimitTerm {
  const char* key;
  std::optional<double> DesignLimits::* value;
  Explorer::Cost cost;
  double (*needed)(const Sketch&);
  const char* violation = "";  ///< the code of the finding that gives the year
};

constexpr std::array kLimits{
    LimitTerm{"budget", &DesignLimits::budget, [](const Sketch& s) { return s.due + s.later_due; },
              [](const Sketch& s) { return std::ceil(s.due + s.later_due); }},
    LimitTerm{"budgets", &DesignLimits::shortfall, [](const Sketch& s) { return s.shortfall; },
              [](const Sketch& s) { return std::ceil(s.shortfall); }},
    LimitTerm{"site.max_it_kw", &DesignLimits::kw, [](const Sketch& s) { return s.kw; },
              [](const Sketch& s) { return std::floor(10 * s.kw + 1) / 10; }, code::kRoomPower},
    LimitTerm{"site.max_racks", &DesignLimits::racks, [](const Sketch& s) -> double { return s.racks; },
              [](const Sketch& s) -> double { return s.racks; }, code::kRackCount},
    LimitTerm{"search.min_vram_gb", &DesignLimits::vram_gb, [](const Sketch& s) { return 1e4 / s.least_vram_gb; },
              [](const Sketch& s) { return s.least_vram_gb; }}};

/// Returns the next hundredth of an hour above a wait.
double hours_above(double wait_s) { return std::floor(wait_s / 36 + 1) / 100; }

class Relaxer {
 public:
  Relaxer(Evaluation& evaluation, const Sketcher& sketcher, std::size_t replays)
      : evaluation_(evaluation), sketcher_(sketcher), limits_(DesignLimits::of(evaluation.plan())), replays_(replays) {}

  /// Tries the limits on waits, then each other limit in turn, and then all of them together if that finds nothing.
  std::vector<Relaxation> run(Explorer& explorer) && {
    const bool limits_waits = limits_.wait_s || limits_.has_targets;
    if (const Design* quickest = limits_waits ? explorer.quickest() : nullptr; quickest != nullptr) note(*quickest);
    for (const LimitTerm& term : kLimits) {
      DesignLimits lifted = limits_;
      if (!std::exchange(lifted.*term.value, std::nullopt)) continue;
      const bool is_room = term.value == &DesignLimits::kw || term.value == &DesignLimits::racks;
      is_room ? try_larger_rooms(term, lifted) : try_within(lifted, term.cost);
    }
    if (found_.empty())
      try_within({.wait_s = limits_.wait_s, .has_targets = limits_.has_targets}, kLimits.front().cost);
    if (found_.empty() && limits_waits) try_within({}, kLimits.front().cost);
    return std::move(found_);
  }

 private:
  std::optional<Design> least_within(const DesignLimits& lifted, Explorer::Cost cost) {
    Explorer explorer(evaluation_, sketcher_, lifted);
    explorer.explore(replays_, {}, cost);
    const Design* least = explorer.cheapest(cost);
    return least == nullptr ? std::nullopt : std::optional(*least);
  }

  void try_within(const DesignLimits& lifted, Explorer::Cost cost) {
    if (const std::optional<Design> least = least_within(lifted, cost)) note(*least);
  }

  /// Narrows a limit of the room by bisection, since only a search with a limit favours frugal nodes and retirements.
  void try_larger_rooms(const LimitTerm& term, DesignLimits lifted) {
    constexpr int kHalvings = 2;
    std::optional<Design> best = least_within(lifted, term.cost);
    if (!best) return;
    double too_small = (limits_.*term.value).value_or(0);
    for (int halving = 0; halving < kHalvings && term.needed(best->sketch) > 1.05 * too_small; ++halving) {
      const double middle = (too_small + term.needed(best->sketch)) / 2;
      lifted.*term.value = middle;
      if (std::optional<Design> smaller = least_within(lifted, term.cost)) {
        best = std::move(smaller);
      } else {
        too_small = middle;
      }
    }
    note(*best);
  }

  /// Records each limit that the design breaks.
  void note(const Design& design) {
    if (!design.result) return;
    const std::size_t first = found_.size();
    for (const LimitTerm& term : kLimits) {
      DesignLimits alone;
      const auto value = alone.*term.value = limits_.*term.value;
      if (!value || alone.admits(design.sketch)) continue;
      Relaxation& change =
          found_.emplace_back(Relaxation{term.key, *value, term.needed(design.sketch), design.candidate.name});
      for (const Finding& finding : design.result->findings) {
        if (finding.code == term.violation) change.year = static_cast<int>(finding.number("year"));
      }
      if (term.value == &DesignLimits::shortfall) add_to_budget_of(design.sketch.shortfall_year, change);
    }
    note_waits(*design.result);
    for (std::size_t index = first; index < found_.size(); ++index)
      found_[index].candidate = candidate_text(design.candidate);
  }

  /// Turns a shortfall into a rise of one year's budget, which carries forward to the years that lack money later.
  void add_to_budget_of(int year, Relaxation& change) const {
    const std::vector<YearBudget>& budgets = evaluation_.plan().budgets;
    const auto budget = std::ranges::find(budgets, year, &YearBudget::year);
    change.year = year;
    change.from = budget == budgets.end() ? 0 : budget->amount;
    change.to += change.from;
  }

  void note_waits(const CandidateResult& result) {
    const Plan& plan = evaluation_.plan();
    if (const double wait = result.wait_s.value_or(WaitSummary{}).p95; limits_.wait_s && wait > *limits_.wait_s)
      found_.push_back({"search.wait_hours", *limits_.wait_s / kHour.value(), hours_above(wait), result.name, 1});
    for (std::size_t index = 0; index < plan.targets.size(); ++index) {
      const auto missed_wait = [index](const YearResult& year) {
        return year.targets.at(index).met ? -1 : year.targets.at(index).wait_s;
      };
      const YearResult& worst = *std::ranges::max_element(result.by_year, {}, missed_wait);
      if (missed_wait(worst) < 0) continue;
      found_.push_back({fmt::format("targets[{}].wait_hours", index), plan.targets[index].wait_hours,
                        hours_above(missed_wait(worst)), result.name, worst.year});
    }
  }

  Evaluation& evaluation_;
  const Sketcher& sketcher_;
  DesignLimits limits_;
  std::size_t replays_;
  std::vector<Relaxation> found_;
};

}  // namespace

std::vector<Relaxation> find_relaxations(Evaluation& evaluation, const Sketcher& sketcher, Explorer& explorer,
                                         std::size_t replays) {
  return Relaxer(evaluation, sketcher, replays).run(explorer);
}

}  // namespace rackcast
