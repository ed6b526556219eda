#pragma once

#include "simcore/planning/backtest/trace_replay.hpp"

namespace rackcast {

/// The scheduling problem of running a job trace on today's machine.
struct ReplayProblem {
  Problem problem;
  std::vector<float> sizes;  ///< the size of each job of the trace, in the result's unit
  ReplayResult result;       ///< holds everything that is known before the replay
};

/// Builds the machine and the job queue that a request describes. Throws InputError if it describes no machine.
[[nodiscard]] ReplayProblem build_replay_problem(const Trace& trace, const ReplayRequest& request);

/// Replays the problem with `repeats` different seeds, and returns each schedule in the order of the problem's jobs.
/// Throws std::runtime_error if a simulation fails.
[[nodiscard]] std::vector<std::vector<Outcome>> run_replays(const Problem& problem, int repeats, Simulator& simulator,
                                                            const Progress& progress);

/// Compares the schedules with the start times that the trace recorded, and fits an availability if the replayed waits
/// are too short. Throws InputError for a trace without start times.
[[nodiscard]] Backtest run_backtest(const Trace& trace, const ReplayProblem& replay,
                                    const std::vector<std::vector<Outcome>>& schedules, Simulator& simulator,
                                    const Progress& progress);

}  // namespace rackcast
