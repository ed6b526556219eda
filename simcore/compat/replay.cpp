#include "simcore/compat/replay.hpp"

#include "simcore/reports/studies/replay_text.hpp"

namespace rackcast {

TraceReplay replay_trace(const Trace& trace, const ReplayRequest& request, Simulator& simulator,
                         const Progress& progress) {
  TraceReplay replayed = simulate_trace(trace, request, simulator, progress);
  narrate(replayed.result);
  return replayed;
}

ReplayProblem pose_replay(const Trace& trace, const ReplayRequest& request) {
  ReplayProblem replay = build_replay_problem(trace, request);
  narrate(replay.result);
  return replay;
}

Backtest backtest(const Trace& trace, const ReplayProblem& replay, const std::vector<std::vector<Outcome>>& schedules,
                  Simulator& simulator, const Progress& progress) {
  Backtest result = run_backtest(trace, replay, schedules, simulator, progress);
  narrate(result);
  return result;
}

}  // namespace rackcast
