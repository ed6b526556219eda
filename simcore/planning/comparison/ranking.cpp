#include "simcore/planning/comparison/ranking.hpp"

#include <algorithm>
#include <cmath>

#include "simcore/planning/comparison/purchase.hpp"
#include "simcore/planning/results/worst_year.hpp"

namespace rackcast {
namespace {

const CandidateResult* cheapest_with_much_shorter_waits(const Comparison& comparison, const CandidateResult& best) {
  const auto p95 = [](const CandidateResult& c) {
    return Seconds(worst_year_of(c).wait_s.value_or(WaitSummary{}).p95);
  };
  const CandidateResult* quicker = nullptr;
  for (const CandidateResult& other : comparison.candidates) {
    // The margin keeps a gain of a few minutes from counting, however large its ratio.
    if (!other.rank || p95(other) + 10 * kMinute >= p95(best) / 2) continue;
    if (quicker == nullptr || other.rank < quicker->rank) quicker = &other;
  }
  return quicker;
}

/// Returns the largest factor by which a candidate exceeds a limit of money, power, racks or waiting time.
double largest_excess(const CandidateResult& candidate) {
  double largest = 1;
  const auto add = [&](double needed, double limit) { largest = std::max(largest, needed / std::max(limit, 1.0)); };
  for (const Finding& f : candidate.findings) {
    if (f.code == code::kOverBudget) add(f.number("due"), f.number("budget"));
    if (f.code == code::kRoomPower) add(f.number("needed_w"), f.number("limit_w"));
    if (f.code == code::kRackCount) add(f.number("needed_racks"), f.number("limit_racks"));
  }
  for (const YearResult& year : candidate.by_year) {
    for (const TargetYear& target : year.targets)
      add(target.met || year.overloaded ? 0 : target.wait_s, target.limit_s);
  }
  return largest;
}

/// Orders the candidates by how near they are to feasible. Those that only exceed limits come first, by their largest
/// excess. The others follow, by how long they keep up with the work.
std::vector<const CandidateResult*> nearest_to_feasible(const Comparison& comparison) {
  std::vector<const CandidateResult*> nearest;
  for (const CandidateResult& candidate : comparison.candidates) {
    if (!candidate.error && !candidate.is_baseline) nearest.push_back(&candidate);
  }
  std::ranges::stable_sort(nearest, {}, [](const CandidateResult* candidate) {
    int fails_from = INT32_MAX;
    for (const Shortfall& shortfall : shortfalls_of(*candidate)) {
      if (shortfall.kind != Shortfall::Kind::kMissesTarget) fails_from = std::min(fails_from, shortfall.year);
    }
    return std::pair(-fails_from, largest_excess(*candidate));
  });
  return nearest;
}

const CandidateResult* much_cheaper_near_miss(const Comparison& comparison, const CandidateResult& best) {
  for (const CandidateResult* other : nearest_to_feasible(comparison)) {
    // The cost of a candidate on which some jobs cannot run leaves those jobs out.
    const bool runs_all = std::ranges::count(shortfalls_of(*other), Shortfall::Kind::kTooSmall, &Shortfall::kind) == 0;
    if (!other->rank && runs_all && other->tco < best.tco * 0.9) return other;
  }
  return nullptr;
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
  const auto first = std::ranges::find(comparison.candidates, 1, &CandidateResult::rank);
  const CandidateResult* best = first == comparison.candidates.end() ? nullptr : &*first;
  const auto& baseline = comparison.baseline;
  if (baseline && is_feasible(*baseline) && (best == nullptr || baseline->tco <= best->tco)) best = &*baseline;
  if (best == nullptr) return {.nearest = nearest_to_feasible(comparison)};
  const bool rents_gpus = !comparison.cloud_instances.empty() && !comparison.cloud_instances.front().gpu.empty();
  const bool slow_cloud_gpus = rents_gpus && comparison.cloud_time_factor > 1.2;
  // The cloud cost is that of all the work, which a site with an estate would not rent.
  if (baseline) {
    return {.advice = best->purchase_cost > Money{} ? Advice::kBuy : Advice::kKeep,
            .best = best,
            .quicker = cheapest_with_much_shorter_waits(comparison, *best),
            .slow_cloud_gpus = slow_cloud_gpus && best->cloud_spend > Money{},
            .near_miss = much_cheaper_near_miss(comparison, *best)};
  }
  const bool buys = best->tco <= best->cloud_cost;
  const auto provider = std::ranges::min_element(best->other_clouds, {}, &CostItem::amount);
  const bool undercuts = provider != best->other_clouds.end() && provider->amount < best->cloud_cost;
  return {.advice = buys ? Advice::kBuy : Advice::kRent,
          .best = best,
          .quicker = cheapest_with_much_shorter_waits(comparison, *best),
          .cheaper_provider = undercuts ? &*provider : nullptr,
          .too_close = std::abs((best->tco - best->cloud_cost).amount()) < 0.1 * best->tco.amount(),
          .discounting_reverses = buys != (best->npv <= best->cloud_npv),
          .slow_cloud_gpus = slow_cloud_gpus,
          .rent_until_delivery = notable_part(best->cost_items, CostKind::kCloudUntilDelivery, 0.1),
          .storage_rent = large_storage_rent(*best),
          .near_miss = much_cheaper_near_miss(comparison, *best)};
}

}  // namespace rackcast
