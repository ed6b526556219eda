#pragma once

#include "simcore/planning/results/result.hpp"
#include "simcore/planning/simulation/demand.hpp"
#include "simcore/planning/simulation/services.hpp"

namespace rackcast {

/// One candidate, and all that its replay rests on.
struct Trial {
  const Candidate& candidate;
  const Cluster& cluster;
  const Demand& demand;
  const SchedulerSpec& scheduler;  ///< with the Slurm folder, if any, already read into its config
  const Catalog& catalog;
  const std::vector<Service>& services;
  const std::optional<FailureSpec>& failures;
  const CloudMarket& market;
  BytesPerSecond internet;
};

/// A network for each node group, a storage stream for each node group and job class, and the leaves' uplinks.
[[nodiscard]] Platform platform_of(const Trial& trial);

/// The trace's jobs reshaped and retimed for the GPUs that services leave. Shapes are in the order of the demand's
/// kinds.
[[nodiscard]] Problem problem_of(const Trial& trial, const std::vector<int>& free_gpus, Flows& flows);

/// The jobs that would have no way to run in that problem.
[[nodiscard]] std::size_t stranded_jobs(const Trial& trial, const std::vector<int>& free_gpus, Flows& flows);

/// Each node group, kept full with the part of the mix that it can run, as far as the storage can feed them all.
[[nodiscard]] double capacity_in_recorded_gpu_hours(const Trial& trial, const Problem& problem);

[[nodiscard]] Simulated summarise(const Trial& trial, const Problem& problem, std::vector<Outcome> outcomes,
                                  Seconds lost_on_uplinks);

}  // namespace rackcast
