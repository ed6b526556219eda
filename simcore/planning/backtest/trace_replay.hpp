#pragma once

#include <optional>

#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/result.hpp"
#include "simcore/simulator.hpp"

namespace rackcast {

struct ReplayRequest {
  std::optional<UniformMachine> machine;  ///< where absent, the nodes of the scheduler's Slurm folder
  SchedulerSpec scheduler;
  int repeats = 1;  ///< each with other phases of the scheduler's timers
  bool backtest = false;
};

struct TraceReplay {
  ReplayResult result;            ///< the mean of the repeats
  std::vector<Outcome> schedule;  ///< of the first repeat, in the trace's order
};

/// Queues a trace's jobs again with their recorded run times. The scheduler never sees the recorded starts. Throws
/// InputError.
[[nodiscard]] TraceReplay replay_trace(const Trace& trace, const ReplayRequest& request, Simulator& simulator,
                                       const Progress& progress = {});

/// id, submit_s, start_s, end_s and more for each job, on the trace's own clock.
[[nodiscard]] std::string schedule_csv(const Trace& trace, const std::vector<Outcome>& schedule);

}  // namespace rackcast
