#pragma once

#include "simcore/planning/comparison/cloud/providers.hpp"

// The option of buying nothing and renting at the cheapest allowed provider.
namespace rackcast {

/// Returns a rule that sends jobs to the cloud in time to meet the plan's wait targets.
[[nodiscard]] BurstRule timely_burst_rule(const Plan& plan);

/// Returns the cheapest candidate that lacks only capacity, if that rule may let it beat the ranked ones. `result` must
/// have its verdict.
[[nodiscard]] std::optional<std::size_t> candidate_for_hybrid(const Plan& plan, const Comparison& result);

/// Describes renting all the work. `unpriced` lists the providers that cannot run it.
[[nodiscard]] RentResult rent_everything(const CostModel& model, const Demand& demand,
                                         const std::vector<ProviderCost>& unpriced);

/// Describes keeping the estate and renting the rest. `estate` is the priced baseline, perhaps with
/// `timely_burst_rule`.
[[nodiscard]] RentResult rent_beside(const CandidateResult& estate, const CostModel& model, const Demand& demand,
                                     const std::vector<ProviderCost>& unpriced);

}  // namespace rackcast
