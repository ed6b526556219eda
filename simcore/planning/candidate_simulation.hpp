#pragma once

#include "simcore/planning/demand.hpp"
#include "simcore/planning/result.hpp"

namespace rackcast {

/// One candidate, and all that its replay rests on.
struct Trial {
  const Candidate& candidate;
  const Cluster& cluster;
  const Demand& demand;
  const SchedulerSpec& scheduler;  ///< with the Slurm folder, if any, already read into its config
  const Catalog& catalog;
};

/// A network for each node group, and a storage stream for each node group and job class.
[[nodiscard]] Platform platform_of(const Trial& trial);

/// The trace's jobs reshaped and retimed for the candidate. Shapes are in the order of the demand's kinds.
[[nodiscard]] Problem problem_of(const Trial& trial, Collectives& collectives);

[[nodiscard]] Simulated summarise(const Trial& trial, const Problem& problem, const std::vector<Outcome>& outcomes);

}  // namespace rackcast
