#pragma once

#include "simcore/scheduling/replay.hpp"

namespace rackcast {

/// A replay in which every run of a job is a job of its own, with the time at which it really became eligible and the
/// work that it kept. Whatever measures the use of nodes can then ignore interruptions and dependencies.
struct JobRuns {
  Problem problem;
  std::vector<Outcome> outcomes;
};

/// Returns nothing if no job was interrupted or held, so that the replay is in that form already.
[[nodiscard]] std::optional<JobRuns> split_into_runs(const Problem& problem, const Schedule& schedule);

/// What interruptions cost in one replay.
struct InterruptionLosses {
  std::size_t preemptions = 0, cancellations = 0, failures = 0;
  double preempted_gpu_hours = 0, failed_gpu_hours = 0;  ///< of work that was done in vain, and of restarts
};

[[nodiscard]] InterruptionLosses losses_in(const Problem& problem, const std::vector<Segment>& segments);

}  // namespace rackcast
