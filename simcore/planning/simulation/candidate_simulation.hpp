#pragma once

#include "simcore/planning/results/result.hpp"
#include "simcore/planning/simulation/demand.hpp"
#include "simcore/planning/simulation/services.hpp"

namespace rackcast {

/// The inputs of one replay on one candidate.
struct Trial {
  const Candidate& candidate;  ///< as `with_estate` returns it
  const Cluster& cluster;
  const Demand& demand;
  const SchedulerSpec& scheduler;  ///< with the Slurm folder, if any, already read into its config
  const Catalog& catalog;
  const std::vector<Service>& services;
  const std::optional<FailureSpec>& failures;
  const CloudMarket& market;
  BytesPerSecond internet;
  std::vector<WaitTarget> targets;
};

/// Builds the simulator's platform: a network per node group, a storage stream per pool and job class, and the links
/// of the nodes and the leaf switches. Node groups that a job can span form one pool, and the network of one of them
/// holds it all.
[[nodiscard]] Platform platform_of(const Trial& trial);

/// Builds the scheduling problem, with each job resized and its run time scaled for this candidate. `free_gpus` gives
/// the GPUs that services leave to jobs on each GPU node, in the order of the cluster's groups. The problem's nodes are
/// sorted by pool, and its shapes are in the order of the demand's kinds.
[[nodiscard]] Problem problem_of(const Trial& trial, const std::vector<int>& free_gpus, Flows& flows);

/// Counts the jobs that could not run if these were the free GPUs of each node.
[[nodiscard]] std::size_t stranded_jobs(const Trial& trial, const std::vector<int>& free_gpus, Flows& flows);

/// Returns the yearly capacity in hours of the reference GPU: the most work of the demand's mix that can be done before
/// the GPUs, cores or memory that some of it depends on run out, or the storage bandwidth does. If some jobs cannot run
/// at all, spare capacity counts only in proportion to the share of the work that can.
[[nodiscard]] double capacity_in_recorded_gpu_hours(const Trial& trial, const Problem& problem);

/// Reduces the outcomes of a replay to queue waits, utilisation, power, lost time, overload and the bottleneck.
[[nodiscard]] Simulated summarise(const Trial& trial, const Problem& whole_jobs, std::vector<Outcome> job_outcomes,
                                  Seconds lost_on_uplinks, std::vector<Segment> segments = {});

}  // namespace rackcast
