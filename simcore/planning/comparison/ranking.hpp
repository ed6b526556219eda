#pragma once

#include "simcore/planning/results/result.hpp"

namespace rackcast {

/// Counts the findings whose severity is kViolation.
[[nodiscard]] std::size_t count_violations(const std::vector<Finding>& findings);

/// Returns whether a candidate may be chosen: it was simulated, runs every job and keeps up with the demand in every
/// year, and has no violation.
[[nodiscard]] bool is_feasible(const CandidateResult& candidate);

/// Ranks the feasible candidates by TCO, from 1 for the cheapest. The others get no rank.
void rank_candidates(Comparison& comparison);

/// Returns the cost of a candidate's rented storage, if that is more than a fifth of its cloud cost.
[[nodiscard]] std::optional<Money> large_storage_rent(const CandidateResult& candidate);

/// kKeep means that nothing is bought for an existing estate. With an estate, the advice is never kRent.
enum class Advice : std::uint8_t { kNone, kBuy, kRent, kKeep };

/// The facts behind a recommendation. The pointers lead into the comparison.
struct Decision {
  Advice advice = Advice::kNone;                ///< kNone if no option is feasible, and then only `nearest` is set
  const CandidateResult* best = nullptr;        ///< the candidate of rank 1, or the baseline if that is no dearer
  const CandidateResult* quicker = nullptr;     ///< the cheapest candidate with less than half its worst year's wait
  const CostItem* cheaper_provider = nullptr;   ///< the cheapest other cloud provider, if it undercuts the plan's
  bool too_close = false;                       ///< owning and renting are within 10% of each other
  bool discounting_reverses = false;            ///< net present values favour the other option
  bool slow_cloud_gpus = false;                 ///< jobs take over 20% longer on the rented GPUs than as recorded
  std::optional<Money> rent_until_delivery;     ///< set if that is more than a tenth of the TCO
  std::optional<Money> storage_rent;            ///< from `large_storage_rent`
  std::vector<const CandidateResult*> nearest;  ///< with kNone: the simulated candidates, nearest to feasible first
  const CandidateResult* near_miss =
      nullptr;  ///< the nearest to feasible of the unranked candidates that cost a tenth less than `best`
};

/// Decides between the best candidate and renting, or with an existing estate between it and the baseline. The
/// candidates must already be ranked.
[[nodiscard]] Decision decide(const Comparison& comparison);

}  // namespace rackcast
