#pragma once

#include "simcore/planning/backtest/replay_problem.hpp"

namespace rackcast {

/// Runs `simulate_trace`, and writes the warnings and the backtest's verdict. Throws InputError.
[[nodiscard]] TraceReplay replay_trace(const Trace& trace, const ReplayRequest& request, Simulator& simulator,
                                       const Progress& progress = {});

/// Runs `build_replay_problem`, and writes the warnings. Throws InputError.
[[nodiscard]] ReplayProblem pose_replay(const Trace& trace, const ReplayRequest& request);

/// Runs `run_backtest`, and writes the verdict. Throws InputError.
[[nodiscard]] Backtest backtest(const Trace& trace, const ReplayProblem& replay,
                                const std::vector<std::vector<Outcome>>& schedules, Simulator& simulator,
                                const Progress& progress);

}  // namespace rackcast
