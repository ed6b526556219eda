#pragma once

#include "simcore/planning/comparison/fleet_years.hpp"

// The power that a fleet draws in each period, from the replays.
namespace rackcast {

/// Returns the mean power that jobs add to the idle power. Work that exceeds capacity runs in the cloud, and adds none.
[[nodiscard]] Watts job_power(const ReplayedPeriod& period);

/// Lists the hardware, the mean power and the staffing of each period, for its running costs.
[[nodiscard]] std::vector<Operation> operations_of(const std::vector<ReplayedPeriod>& periods, const Rules& rules);

/// Fills in the power, energy and operational carbon of a candidate, and the energy of each year of `result.by_year`.
void describe_power(const CostModel& model, const Purchase& purchase, const std::vector<ReplayedPeriod>& periods,
                    CandidateResult& result);

}  // namespace rackcast
