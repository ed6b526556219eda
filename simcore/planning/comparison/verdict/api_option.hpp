#pragma once

#include "simcore/planning/comparison/cost_model.hpp"

// Compares serving a model on owned or rented GPUs with paying for its tokens.
namespace rackcast {

/// Returns the best feasible fleet of a ranked comparison, or null if there is none.
[[nodiscard]] const CandidateResult* owner_of_services(const Comparison& comparison);

/// Lists the services for which the option of `api_option` pays per token.
[[nodiscard]] std::vector<std::size_t> services_for_api(const Comparison& comparison);

/// Returns the swings of that option.
[[nodiscard]] CostSwings api_swings(const UncertaintySpec& spreads, const Comparison& comparison,
                                    const RentResult& rent);

/// Compares the ways to provide each service. Owning is that of the comparison's best candidate, or of its baseline.
/// The comparison must be ranked and have its `rent`.
[[nodiscard]] std::vector<ServiceChoice> choose_for_services(const CostModel& model,
                                                             const std::vector<Service>& services,
                                                             const Comparison& comparison, Simulator& simulator);

/// Returns the option of buying nothing, paying per token for each service for which that costs less than renting GPUs,
/// and renting the rest. Returns nothing if no rented service has an API. `comparison.service_choices` must be filled.
[[nodiscard]] std::optional<VerdictOption> api_option(const CostModel& model, const Comparison& comparison);

}  // namespace rackcast
