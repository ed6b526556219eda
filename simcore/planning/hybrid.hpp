#pragma once

#include "simcore/planning/compare.hpp"

// How many nodes to own, with the rest in the cloud. Members are named as their keys in the JSON.
namespace rackcast {

struct HybridPoint {
  int nodes = 0;  ///< of the group that varies; with no GPUs at all, everything is rented
  int gpus = 0;
  Money tco, burst_cost;
  double wait_p95_s = 0;
  double burst_share = 0;  ///< of the jobs
  std::string obstacle;    ///< why it cannot be chosen; empty where it can
};

struct HybridCurve {
  std::string candidate, currency, node;
  double years = 0, after_wait_hours = 0;
  std::vector<HybridPoint> points;
  std::size_t cheapest = 0;
  std::vector<std::string> summary, warnings;
};

/// Varies the count of a candidate's first node group that is not owned already, from none to twice as many. It bursts
/// by its own rule, or else after four hours. Throws InputError.
[[nodiscard]] HybridCurve sweep_owned_nodes(const Plan& plan, const std::string& candidate, const Trace& trace,
                                            const Catalog& base, Simulator& simulator, const Progress& progress = {});

}  // namespace rackcast
