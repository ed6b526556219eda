#pragma once

#include "simcore/planning/simulation/candidate_simulation.hpp"

namespace rackcast {

/// Fills in the counts of jobs and their queue waits: over all, by size, by account and for each wait target.
void add_waits(const Trial& trial, const Problem& problem, const std::vector<Outcome>& outcomes, Simulated& result);

}  // namespace rackcast
