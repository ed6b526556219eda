#pragma once

#include "simcore/planning/comparison/cloud/providers.hpp"

// The option of buying nothing and renting at the cheapest allowed provider.
namespace rackcast {

/// Returns the longest wait after which a job can leave for the cloud, and still start within a target.
[[nodiscard]] double latest_burst_hours(double target_hours);

/// Returns a rule that sends jobs to the cloud just in time to meet the plan's wait targets. It keeps the default
/// threshold if there are no targets, and at most that if waiting has a price.
[[nodiscard]] BurstRule timely_burst_rule(const Plan& plan);

/// Lists that rule, and then the default one if it bursts sooner, for a plan whose uploads make jobs miss a target.
[[nodiscard]] std::vector<BurstRule> burst_rules_to_try(const Plan& plan);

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
