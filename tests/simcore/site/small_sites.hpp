#pragma once

#include "simcore/compat/replay.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/backtest/replay_problem.hpp"
#include "tests/support/helpers.hpp"
#include "workloads/history/reconstruct.hpp"

// Replays of a few jobs, whose schedules can be worked out by hand.
namespace rackcast::test {

/// Rows are "id,submit,runtime,time_limit,gpus,cpus,qos,partition,user,dependency,array_throttle", on one node each.
inline Trace site_jobs(const std::string& rows) {
  Trace trace =
      trace_of("id,submit,runtime,time_limit,gpus,cpus,qos,partition,user,dependency,array_throttle\n" + rows + '\n');
  for (Job& job : trace.jobs) job.nodes = 1;
  reconstruct_jobs(trace);
  return trace;
}

struct SmallReplay {
  Problem problem;
  Schedule schedule;

  SmallReplay(const Trace& trace, int nodes, const SchedulerSpec& scheduler)
      : problem(build_replay_problem(trace, {UniformMachine{nodes, 8, 4}, scheduler}).problem) {
    PlainEngine engine;
    schedule = replay_in_segments(problem, engine);
  }

  /// Returns one time of each job, in the order of the trace.
  [[nodiscard]] std::vector<double> times(Seconds Outcome::* time) const {
    std::vector<double> all(problem.jobs.size());
    for (JobIndex job = 0; job < all.size(); ++job)
      all[problem.jobs[job].source] = (schedule.outcomes[job].*time).value();
    return all;
  }
  [[nodiscard]] std::vector<double> starts() const { return times(&Outcome::start); }
  [[nodiscard]] std::vector<double> ends() const { return times(&Outcome::end); }
};

using Moments = std::vector<double>;

/// The QoS "high" preempts "low", under strict order and with a requeue delay of 10 s.
inline SchedulerSpec two_qos(PreemptMode mode, PolicyKind policy = PolicyKind::kFifo) {
  return {.policy = policy,
          .config{.qos{{.name = "high", .preempts{"low"}}, {.name = "low"}},
                  .preemption{.mode = mode, .requeue_delay = Seconds(10)}}};
}

}  // namespace rackcast::test
