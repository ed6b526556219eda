#include "simcore/planning/comparison/ranking.hpp"

#include <algorithm>
#include <cmath>

namespace rackcast {
namespace {

const CandidateResult* cheapest_with_much_shorter_waits(const Comparison& comparison, const CandidateResult& best) {
  const auto p95 = [](const CandidateResult& c) { return Seconds(c.wait_s.value_or(WaitSummary{}).p95); };
  const CandidateResult* quicker = nullptr;
  for (const CandidateResult& other : comparison.candidates) {
    // The margin keeps a gain of a few minutes from counting, however large its ratio.
    if (!other.rank || p95(other) + 10 * kMinute >= p95(best) / 2) continue;
    if (quicker == nullptr || other.rank < quicker->rank) quicker = &other;
  }
  return quicker;
}

}  // namespace

std::size_t count_violations(const std::vector<Finding>& findings) {
  return static_cast<std::size_t>(std::ranges::count(findings, Severity::kViolation, &Finding::severity));
}

bool is_feasible(const CandidateResult& candidate) {
  const auto falls_short = [](const YearResult& year) { return year.overloaded || year.jobs_unrunnable > 0; };
  return !candidate.error && candidate.jobs_unrunnable == 0 && !candidate.overloaded &&
         std::ranges::none_of(candidate.by_year, falls_short) && count_violations(candidate.findings) == 0;
}

void rank_candidates(Comparison& comparison) {
  std::vector<CandidateResult*> feasible;
  for (CandidateResult& candidate : comparison.candidates) {
    candidate.rank.reset();
    if (is_feasible(candidate)) feasible.push_back(&candidate);
  }
  std::ranges::stable_sort(feasible, {}, &CandidateResult::tco);
  for (std::size_t place = 0; place < feasible.size(); ++place) feasible[place]->rank = static_cast<int>(place) + 1;
}

std::optional<Money> large_storage_rent(const CandidateResult& candidate) {
  return notable_part(candidate.cloud_items, CostKind::kStorage, 0.2);
}

Decision decide(const Comparison& comparison) {
  const auto best = std::ranges::find(comparison.candidates, 1, &CandidateResult::rank);
  if (best == comparison.candidates.end()) return {};
  const bool buys = best->tco <= best->cloud_cost;
  const auto provider = std::ranges::min_element(best->other_clouds, {}, &CostItem::amount);
  const bool undercuts = provider != best->other_clouds.end() && provider->amount < best->cloud_cost;
  const bool rents_gpus = !comparison.cloud_instances.empty() && !comparison.cloud_instances.front().gpu.empty();
  return {.advice = buys ? Advice::kBuy : Advice::kRent,
          .best = &*best,
          .quicker = cheapest_with_much_shorter_waits(comparison, *best),
          .cheaper_provider = undercuts ? &*provider : nullptr,
          .too_close = std::abs((best->tco - best->cloud_cost).amount()) < 0.1 * best->tco.amount(),
          .discounting_reverses = buys != (best->npv <= best->cloud_npv),
          .slow_cloud_gpus = rents_gpus && comparison.cloud_time_factor > 1.2,
          .rent_until_delivery = notable_part(best->cost_items, CostKind::kCloudUntilDelivery, 0.1),
          .storage_rent = large_storage_rent(*best)};
}

}  // namespace rackcast
