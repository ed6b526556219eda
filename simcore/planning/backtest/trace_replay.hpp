#pragma once

#include <memory>
#include <optional>

#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/result.hpp"
#include "simcore/simulator.hpp"

namespace rackcast {

class EstateNodes;

/// Says on which machine, and under which scheduler, a job trace is replayed.
struct ReplayRequest {
  std::optional<UniformMachine> machine;  ///< if absent, the nodes come from the Slurm folder, or else `estate`
  SchedulerSpec scheduler;
  int repeats = 1;  ///< each repeat starts the scheduler's timers at a different phase
  bool backtest = false;
  std::shared_ptr<const EstateNodes> estate;
  bool use_detected_outages = false;  ///< replays with the outages that the recorded starts and ends show
};

/// Returns whether a plan describes a machine to replay on: as `today`, as a Slurm folder or as its existing estate.
[[nodiscard]] inline bool has_replay_machine(const Plan& plan) {
  return plan.today || plan.scheduler.slurm || plan.existing;
}

/// Returns the request for one replay on a plan's machine. Throws InputError if its estate cannot be built.
[[nodiscard]] ReplayRequest replay_request_of(const Plan& plan, const Catalog& base, bool backtest);

struct TraceReplay {
  ReplayResult result;            ///< averaged over the repeats
  std::vector<Outcome> schedule;  ///< from the first repeat, in the order of the trace's jobs
};

/// Schedules a trace's jobs again, with their recorded run times. The scheduler never sees the recorded start times.
/// Throws InputError.
[[nodiscard]] TraceReplay simulate_trace(const Trace& trace, const ReplayRequest& request, Simulator& simulator,
                                         const Progress& progress = {});

/// Returns a CSV table of each job's submit, start and end times and waits, in seconds on the trace's own clock.
[[nodiscard]] std::string schedule_csv(const Trace& trace, const std::vector<Outcome>& schedule);

}  // namespace rackcast
