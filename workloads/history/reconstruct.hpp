#pragma once

#include <vector>

#include "workloads/trace.hpp"

// A log records what one cluster did to its jobs. These functions recover what the users asked for, which is what
// another cluster would be given.
namespace rackcast {

/// Folds attempts into jobs, and then finds the dependencies and the array throttles.
void reconstruct_jobs(Trace& trace);

/// Replaces the attempts of each preempted job by one job, which has the submit time and the wait of the first. Its run
/// time is that of the last attempt, or that of all of them if the log shows that jobs resume from checkpoints. Returns
/// when each remaining job ended, or `kNever` where the log does not say.
std::vector<Seconds> fold_attempts(Trace& trace);

/// Numbers the job arrays, and gives a throttle to those whose tasks became eligible as other tasks ended.
void find_arrays(Trace& trace, const std::vector<Seconds>& ends);

/// Lists the dependencies that jobs state. A held job that states none depends on the job of the same user that ended
/// as it became eligible, if there is one. Call `find_arrays` first.
void find_dependencies(Trace& trace, const std::vector<Seconds>& ends);

/// The clocks of a log tick in seconds, so times this close count as the same moment.
inline constexpr Seconds kSameMoment{2};
/// The longest that Slurm takes to notice a job's end: its default sched_interval, and some seconds for the epilog.
inline constexpr Seconds kSlowestRelease{65};

}  // namespace rackcast
