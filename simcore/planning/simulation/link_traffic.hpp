#pragma once

#include "simcore/planning/simulation/candidate_simulation.hpp"
#include "simcore/planning/simulation/node_layout.hpp"

namespace rackcast {

/// Puts the storage traffic of each placement option on the links that carry it. Then drops the traffic on the links
/// that no mix of the problem's jobs can saturate, so that they cost the replay nothing.
void route_traffic(const Trial& trial, const NodeLayout& layout, const Flows& flows, Problem& problem);

}  // namespace rackcast
