#include "simcore/planning/studies/hybrid.hpp"

#include <fmt/core.h>
#include <algorithm>
#include "hardware_db/support/text.hpp"
#include "simcore/planning/studies/study_codes.hpp"

namespace rackcast {
namespace {

/// Returns the conclusions about a curve's cheapest point, which must be feasible.
std::vector<Finding> cheapest_point_findings(const HybridCurve& curve, bool has_burst_rule) {
  const HybridPoint& point = curve.points[curve.cheapest];
  Finding verdict{.code = code::hybrid::kRentEverything,
                  .severity = Severity::kNote,
                  .arguments{{"tco", point.tco.amount()}, {"currency", curve.currency}}};
  if (point.nodes == 0) return {verdict};
  verdict.code = code::hybrid::kOwnNodes;
  verdict.arguments.insert({{"nodes", static_cast<double>(point.nodes)},
                            {"node", curve.node},
                            {"burst_share", point.burst_share},
                            {"wait_p95_s", point.wait_p95_s}});
  std::vector findings{verdict};
  if (!has_burst_rule) findings.push_back({code::hybrid::kBurstRuleAssumed, Severity::kNote});
  if (&point == &curve.points.back()) findings.push_back({code::hybrid::kLargestIsCheapest, Severity::kNote});
  return findings;
}

}  // namespace

HybridStudy evaluate_hybrid(const Plan& plan, const std::string& candidate, const Trace& trace, const Catalog& base,
                            Simulator& simulator, const Progress& progress) {
  constexpr int kSteps = 12;
  const Candidate& chosen = plan.candidates[candidate_index(plan, candidate)];
  const BurstRule rule = chosen.burst.value_or(BurstRule{});
  Candidate design = chosen;
  design.burst = rule;
  const auto group = std::ranges::find(design.cluster.nodes, false, &NodeGroupSpec::owned);
  if (group == design.cluster.nodes.end())
    throw InputError(fmt::format("all nodes of {} are already owned. Add a node group to buy.", in_quotes(candidate)));

  Plan sizes = plan;
  sizes.candidates.clear();
  sizes.cloud.also.clear();
  std::vector<int> counts;
  const int most = std::max(4, 2 * group->count);
  for (int step = 1; step <= kSteps; ++step) {
    group->count = groups_of(step * most, kSteps);
    if (!counts.empty() && counts.back() == group->count) continue;
    counts.push_back(group->count);
    design.name = std::to_string(group->count);
    sizes.candidates.push_back(design);
  }
  HybridStudy study{.comparison = evaluate_plan_once(sizes, trace, base, simulator, progress)};
  const Comparison& comparison = study.comparison;
  HybridCurve& curve = study.curve = {candidate,        comparison.currency,   node_shape(*group),
                                      comparison.years, rule.after_wait_hours, {{.burst_share = 1}}};
  for (std::size_t index = 0; index < counts.size(); ++index) {
    const CandidateResult& c = comparison.candidates[index];
    if (c.error) throw std::runtime_error(*c.error);
    curve.points.push_back(
        {counts[index], c.gpus, c.tco, c.burst_cost, c.wait_s.value_or(WaitSummary{}).p95,
         static_cast<double>(c.jobs_burst) / static_cast<double>(std::max<std::size_t>(1, c.jobs_completed))});
    // The cloud cost includes a candidate's staff, so it is taken from the smallest one that covers every job.
    if (c.jobs_unrunnable == 0 && !study.rent_is_priced) {
      curve.points.front() = {0, 0, c.cloud_cost, c.cloud_cost, 0, 1};
      study.rent_is_priced = true;
    }
  }

  const auto feasible = [&](std::size_t point) {
    return point == 0 ? study.rent_is_priced : is_feasible(comparison.candidates[point - 1]);
  };
  const auto order = [&](std::size_t point) { return std::pair(!feasible(point), curve.points[point].tco); };
  for (std::size_t point = 1; point < curve.points.size(); ++point) {
    if (order(point) < order(curve.cheapest)) curve.cheapest = point;
  }
  curve.findings = feasible(curve.cheapest)
                       ? cheapest_point_findings(curve, chosen.burst.has_value())
                       : std::vector{Finding{code::hybrid::kNothingFeasible, Severity::kViolation}};
  return study;
}

}  // namespace rackcast
