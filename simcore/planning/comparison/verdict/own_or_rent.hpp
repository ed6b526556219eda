#pragma once

#include "simcore/planning/comparison/verdict/demand_response.hpp"

namespace rackcast {

/// Returns the months after which a priced candidate has cost no more than `rent`, or nothing if it never has.
[[nodiscard]] std::optional<double> payback_of(const CandidateResult& result, const Rent& rent, const Horizon& horizon);

/// Fills in a priced candidate's cloud costs, and its payback period, break-even points and swings against the cheapest
/// provider. `shares` gives the part of each year's jobs that it can run.
void compare_with_renting(const CostModel& model, const FleetUse& use, const std::vector<double>& shares,
                          CandidateResult& result);

}  // namespace rackcast
