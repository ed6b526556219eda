#include "simcore/planning/studies/hybrid.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/text.hpp"

namespace rackcast {

HybridCurve sweep_owned_nodes(const Plan& plan, const std::string& candidate, const Trace& trace, const Catalog& base,
                              Simulator& simulator, const Progress& progress) {
  constexpr int kSteps = 12;
  const Candidate& chosen = plan.candidates[candidate_index(plan, candidate)];
  Candidate design = chosen;
  design.burst = design.burst.value_or(BurstRule{});
  const auto group = std::ranges::find(design.cluster.nodes, false, &NodeGroupSpec::owned);
  if (group == design.cluster.nodes.end())
    throw InputError(fmt::format("all nodes of {} are owned already. Add a group to buy.", in_quotes(candidate)));

  Plan sweep = plan;
  sweep.candidates.clear();
  sweep.cloud.also.clear();
  std::vector<int> counts;
  const int most = std::max(4, 2 * group->count);
  for (int step = 1; step <= kSteps; ++step) {
    group->count = groups_of(step * most, kSteps);
    if (!counts.empty() && counts.back() == group->count) continue;
    counts.push_back(group->count);
    design.name = std::to_string(group->count);
    sweep.candidates.push_back(design);
  }
  const Comparison comparison = compare_once(sweep, trace, base, simulator, progress);
  HybridCurve curve{candidate,
                    comparison.currency,
                    node_shape(*group),
                    comparison.years,
                    design.burst.value_or(BurstRule{}).after_wait_hours,
                    {{.burst_share = 1, .obstacle = "not priced"}},
                    0,
                    {},
                    comparison.warnings};
  for (std::size_t index = 0; index < counts.size(); ++index) {
    const CandidateResult& c = comparison.candidates[index];
    if (c.error) throw std::runtime_error(*c.error);
    curve.points.push_back(
        {counts[index], c.gpus, c.tco, c.burst_cost, c.wait_s.value_or(WaitSummary{}).p95,
         static_cast<double>(c.jobs_burst) / static_cast<double>(std::max<std::size_t>(1, c.jobs_completed)),
         c.violations.empty() ? disqualification(c) : c.violations.front()});
    // Renting alone needs the least staff beside the smallest design, but must cover every job.
    HybridPoint& rented = curve.points.front();
    if (c.jobs_unrunnable == 0 && !rented.obstacle.empty()) rented = {0, 0, c.cloud_cost, c.cloud_cost, 0, 1};
  }
  const auto cheapest = std::ranges::min_element(
      curve.points, {}, [](const HybridPoint& p) { return std::pair(!p.obstacle.empty(), p.tco); });
  curve.cheapest = static_cast<std::size_t>(cheapest - curve.points.begin());
  const std::string cost = in_words(cheapest->tco, curve.currency);
  if (!cheapest->obstacle.empty()) {
    curve.summary = {"No number of these nodes runs all the work within the plan's limits."};
  } else if (cheapest->nodes == 0) {
    curve.summary = {fmt::format("The cheapest is to own nothing and rent it all, for {}.", cost)};
  } else {
    curve.summary = {fmt::format(
        "The cheapest is to own {} of {}, for {}. Then {} of jobs go to the cloud, and 95% start within {}.",
        counted(static_cast<std::size_t>(cheapest->nodes), "node"), curve.node, cost, percent(cheapest->burst_share),
        in_words(Seconds(cheapest->wait_p95_s)))};
    if (!chosen.burst)
      curve.summary.emplace_back(
          "Every point rents to keep waits short. The candidate itself has no burst rule, and may cost less by letting "
          "jobs wait.");
    if (cheapest->nodes == most)
      curve.summary.emplace_back("That is the most that was tried. Give the candidate more nodes to look further.");
  }
  return curve;
}

}  // namespace rackcast
