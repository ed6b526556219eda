#include "simcore/planning/what_if/what_if_study.hpp"

#include <algorithm>
#include <cmath>

#include "simcore/planning/comparison/evaluation.hpp"
#include "simcore/planning/comparison/verdict/judge.hpp"
#include "simcore/planning/results/worst_year.hpp"
#include "simcore/planning/what_if/flip_search.hpp"

namespace rackcast {
namespace {

void throw_if_killed(const CandidateResult& fleet) {
  if (fleet.was_killed) throw SimulationKilled(fleet.name + ": " + fleet.error.value_or(""));
}

/// Tells a fleet that is too small from one that is feasible, and from one that breaks a limit.
int regime_of(const CandidateResult& fleet) { return !shortfalls_of(fleet).empty() ? 0 : is_feasible(fleet) ? 1 : 2; }

/// Searches both sides of a control in whole steps, with strides that grow, because values far away take longest to
/// replay. A side ends early at a value for which the plan cannot be compared.
void find_replayed_flips(const Probe& start, double first_stride, const std::function<Probe(double)>& probe,
                         const Progress& progress, WhatIfControl& control) {
  const double per_unit = std::round(1 / control.step);
  const auto whole_steps = [&](double value) { return std::round(value * per_unit) / per_unit; };
  const double from = start.flip.value;
  const auto towards = [&](double bound, std::optional<double>& short_end,
                           const Progress& part) -> std::optional<Flip> {
    const double end = short_end.value_or(bound);
    double reached = from;
    double share = 0;
    const FlipSearch search{
        [&](double value) {
          Probe result = probe(value);
          if (std::abs(value - from) > std::abs(reached - from)) reached = value;
          report_progress(part, share += (1 - share) / 4);
          return result;
        },
        [&](double one, double other) { return only_between(whole_steps((one + other) / 2), one, other); }};
    std::vector<double> stops;
    for (int stop = 0; 1.5 * first_stride * std::pow(3, stop) < std::abs(end - from); ++stop)
      stops.push_back(whole_steps(from + std::copysign(first_stride * std::pow(3, stop), end - from)));
    if (end != from) stops.push_back(end);
    try {
      return search.from(start, stops);
    } catch (const InputError&) {
      short_end = reached;
      return std::nullopt;
    }
  };
  const auto [lower, upper] = split_progress(progress, 1, 2);
  control.below = towards(control.least, control.searched_least, lower);
  control.above = towards(control.most, control.searched_most, upper);
  control.is_searched = true;
  report_progress(progress, 1);
}

/// Returns the highest growth that is worth its replays. Their time rises steeply with the last year's demand, and most
/// of all on a fleet that bursts and is already far too small, since its queue is then deep at every moment.
double highest_searched_growth(const Plan& plan, const Comparison& comparison) {
  const auto is_swamped = [](const CandidateResult& fleet) {
    return !fleet.by_year.empty() &&
           fleet.by_year.back().demand_gpu_hours > 1.5 * fleet.by_year.back().capacity_gpu_hours;
  };
  bool is_slow = comparison.baseline && is_swamped(*comparison.baseline);
  for (std::size_t index = 0; index < plan.candidates.size(); ++index)
    is_slow = is_slow || (plan.candidates[index].burst && is_swamped(comparison.candidates.at(index)));
  const double last_year_factor = is_slow ? 1.35 : 2.5;
  const double yearly_factor = std::pow(last_year_factor, 1 / (std::ceil(comparison.years) - 1));
  return std::ceil(100 * ((1 + plan.workload.growth) * yearly_factor - 1)) / 100;
}

/// Evaluates variants of one plan with replays.
struct ReplayedVariants {
  const Plan& plan;
  const Comparison& comparison;
  const Trace& trace;
  const Catalog& base;
  Simulator& simulator;

  void search_growth(const Progress& progress, WhatIfControl& control) const {
    const auto probe = [&](double growth) {
      Plan variant = plan;
      variant.workload.growth = growth;
      Evaluation evaluation(variant, trace, base, simulator);
      evaluation.treat_as_scenario();
      // With a target, only years that are sure to be overloaded get the plain scheduler. Without one, all later years
      // would, and that can move the year in which a fleet is overloaded.
      const Comparison result = evaluation.compare(!plan.targets.empty() && plan.finance.wait_cost_per_hour == 0);
      std::ranges::for_each(result.candidates, throw_if_killed);
      if (result.baseline) throw_if_killed(*result.baseline);
      return probe_of(growth, result.verdict);
    };
    if (const double highest = highest_searched_growth(plan, comparison); highest < control.most)
      control.searched_most = highest;
    constexpr double kFirstStride = 0.08;
    find_replayed_flips(probe_of(plan.workload.growth, judge(comparison)), kFirstStride, probe, progress, control);
  }

  /// Only one candidate is replayed, and it keeps its name until a flip is found, since a new name is no flip.
  void search_nodes(std::size_t candidate, const Progress& progress, WhatIfControl& control) const {
    const std::string& name = plan.candidates[candidate].name;
    const auto with_nodes = [&](double count) {
      Plan variant = plan;
      set_what_if(variant, WhatIfInput::kNodes, count, candidate);
      return variant.candidates[candidate];
    };
    Evaluation evaluation(plan, trace, base, simulator);
    evaluation.treat_as_scenario();
    const auto probe = [&](double count) {
      CandidateForecast forecast{with_nodes(count)};
      forecast.candidate.name = name;
      evaluation.simulate({&forecast}, evaluation.years(), {});
      Comparison result = comparison;
      const CandidateResult& fleet = result.candidates.at(candidate) = evaluation.price(forecast);
      throw_if_killed(fleet);
      rank_candidates(result);
      return Probe{probe_of(count, judge(result)).flip, regime_of(fleet)};
    };
    Probe start = probe_of(control.value.value_or(1), judge(comparison));
    start.regime = regime_of(comparison.candidates.at(candidate));
    find_replayed_flips(start, 1, probe, progress, control);
    for (std::optional<Flip>* side : {&control.below, &control.above}) {
      if (*side && (*side)->candidate == name) (*side)->candidate = with_nodes((*side)->value).name;
    }
  }
};

}  // namespace

std::vector<WhatIfControl> search_what_ifs(const Plan& plan, const Comparison& comparison,
                                           std::optional<std::size_t> candidate, const Trace& trace,
                                           const Catalog& base, Simulator& simulator, const Progress& progress) {
  std::vector<WhatIfControl> controls = what_if_controls(plan, comparison, candidate, base);
  const Progress searching = begin_stage(progress, {StageKind::kSensitivity});
  const auto [growth, nodes] = split_progress(searching, plan.candidates.size() + 1, 1);
  const ReplayedVariants variants{plan, comparison, trace, base, simulator};
  for (WhatIfControl& control : controls) {
    if (control.input == WhatIfInput::kGrowth) variants.search_growth(growth, control);
    if (control.input == WhatIfInput::kNodes && candidate) variants.search_nodes(*candidate, nodes, control);
  }
  report_progress(searching, 1);
  return controls;
}

std::optional<std::size_t> candidate_to_vary(const Plan& plan, const Comparison& comparison, const Catalog& base) {
  const Decision decision = decide(comparison);
  std::vector<const CandidateResult*> order = decision.nearest;
  order.insert(order.begin(), decision.best);
  for (const CandidateResult& each : comparison.candidates) order.push_back(&each);
  for (const CandidateResult* fleet : order) {
    if (fleet == nullptr || (comparison.baseline && fleet == &*comparison.baseline)) continue;
    const auto index = static_cast<std::size_t>(fleet - comparison.candidates.data());
    if (what_if_value(plan, WhatIfInput::kNodes, index, base)) return index;
  }
  return std::nullopt;
}

}  // namespace rackcast
