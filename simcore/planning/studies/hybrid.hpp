#pragma once

#include "simcore/planning/comparison/compare.hpp"

// How many nodes to own, with the rest in the cloud. Members are named as their keys in the JSON.
namespace rackcast {

/// Varies the count of a candidate's first node group that is not owned already, from none to twice as many. It bursts
/// by its own rule, or else after four hours. Throws InputError.
[[nodiscard]] HybridCurve sweep_owned_nodes(const Plan& plan, const std::string& candidate, const Trace& trace,
                                            const Catalog& base, Simulator& simulator, const Progress& progress = {});

}  // namespace rackcast
