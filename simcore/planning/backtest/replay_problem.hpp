#pragma once

#include "simcore/planning/backtest/trace_replay.hpp"

namespace rackcast {

/// The scheduling problem of running a job trace on today's machine.
struct ReplayProblem {
  Problem problem;
  std::vector<float> sizes;    ///< the size of each job of the trace, in the result's unit
  ReplayResult result;         ///< holds everything that is known before the replay
  bool knows_outages = false;  ///< the request has outages of its own, or Slurm's tables of them
};

/// Builds the machine and the job queue that a request describes. Throws InputError if it describes no machine.
[[nodiscard]] ReplayProblem build_replay_problem(const Trace& trace, const ReplayRequest& request);

/// Replays the problem with `repeats` different seeds, and returns each schedule in the order of the problem's jobs.
/// Throws std::runtime_error if a simulation fails.
[[nodiscard]] std::vector<std::vector<Outcome>> run_replays(const Problem& problem, int repeats, Simulator& simulator,
                                                            const Progress& progress);

/// Works as `run_replays`, and also returns the runs of the jobs that were interrupted.
[[nodiscard]] std::vector<Schedule> run_schedules(const Problem& problem, int repeats, Simulator& simulator,
                                                  const Progress& progress);

/// Compares the schedules with the start times that the trace recorded, by job size and by month, and grades that. It
/// has no rows if no job that ran has a recorded start.
[[nodiscard]] Backtest tabulate_backtest(const Trace& trace, const ReplayProblem& replay,
                                         const std::vector<std::vector<Outcome>>& schedules);

/// Finds the times in which the recorded cluster stood empty, or well below its size, although jobs waited.
[[nodiscard]] std::vector<OutageSpec> detect_outages(const Trace& trace, const ReplayProblem& replay);

/// Works as `tabulate_backtest`, and fits an availability if the replayed waits are too short. Throws InputError for a
/// trace without start times.
[[nodiscard]] Backtest run_backtest(const Trace& trace, const ReplayProblem& replay,
                                    const std::vector<std::vector<Outcome>>& schedules, Simulator& simulator,
                                    const Progress& progress);

}  // namespace rackcast
