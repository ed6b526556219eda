#pragma once

#include "simcore/planning/backtest/trace_replay.hpp"

namespace rackcast {

/// A trace on today's machine.
struct ReplayProblem {
  Problem problem;
  std::vector<float> sizes;  ///< of the trace's jobs, in the result's unit
  ReplayResult result;       ///< with all that is known before the replay
};

[[nodiscard]] ReplayProblem pose_replay(const Trace& trace, const ReplayRequest& request);

/// One schedule for each of `repeats` seeds, in the order of the problem's jobs. Throws where a simulation fails.
[[nodiscard]] std::vector<std::vector<Outcome>> run_replays(const Problem& problem, int repeats, Simulator& simulator,
                                                            const Progress& progress);

/// Holds the schedules against the log. Throws InputError for a log without start times.
[[nodiscard]] Backtest backtest(const Trace& trace, const ReplayProblem& posed,
                                const std::vector<std::vector<Outcome>>& schedules, Simulator& simulator,
                                const Progress& progress);

}  // namespace rackcast
