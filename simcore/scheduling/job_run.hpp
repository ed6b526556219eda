#pragma once

#include "simcore/scheduling/node_pool.hpp"
#include "simcore/scheduling/replay.hpp"

namespace rackcast {

/// Fills `uplinks` with the load that a job on `slices` puts on its nodes' links and its leaf switches' uplinks, and
/// returns the most flows that leave any one leaf. Assumes the worst rank order, so a leaf has as many outgoing flows
/// as the job has nodes inside it or outside it, whichever is fewer.
int place_on_leaves(const Problem& problem, const Request& option, const std::vector<Slice>& slices,
                    UplinkUse& uplinks);

/// A job's run time without contention from other jobs.
struct JobRun {
  Seconds solo;  ///< the run time if no node fails
  Seconds lost;  ///< the extra time for restarts, and for repeating work since the last checkpoint
  std::size_t failures = 0;
};

/// Computes a job's run time for a placement, and samples the failures from which it restarts in place. A job gets the
/// same random numbers on every candidate. Throws std::runtime_error if it fails too often to finish.
[[nodiscard]] JobRun run_of(const Problem& problem, JobIndex job, const Request& option, int crossing);

/// Draws the time until the next failure at that rate, and advances the random state.
[[nodiscard]] Seconds time_to_failure(double per_second, std::uint64_t& state);

inline constexpr std::size_t kMostFailures = 100'000;
/// Throws the std::runtime_error for a job that has failed `kMostFailures` times.
[[noreturn]] void refuse_endless_job();

}  // namespace rackcast
