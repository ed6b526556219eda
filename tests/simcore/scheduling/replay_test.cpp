#include "simcore/compat/replay.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

TraceReplay replayed(const Trace& trace, const ReplayRequest& request) {
  ForkingSimulator simulator;
  return replay_trace(trace, request, simulator);
}

/// A generated year, with the waits that it would have had at this availability written in as the recorded ones.
Trace log_at(double availability, const ReplayRequest& request) {
  Trace trace = generate({.gpu_hours_per_month = 7000, .groups = {{"lab", "mcmc", 1, 9, 4, 1}}});
  ReplayRequest real = request;
  real.backtest = false;
  real.scheduler.config.availability = availability;
  const std::vector<Outcome> schedule = replayed(trace, real).schedule;
  const Seconds origin = trace.jobs.front().submit;
  for (std::size_t job = 0; job < schedule.size(); ++job)
    trace.jobs[job].wait = origin + schedule[job].start - trace.jobs[job].submit;
  return trace;
}

}  // namespace

TEST_CASE("a replay reports waits, utilisation and each job's times") {
  const Trace trace =
      trace_of("id,submit,eligible,wait,runtime,gpus\n=a,1000,,0,100,2\nb,1010,1040,50,100,1\nc,1020,,0,5,3\n");
  const auto [result, schedule] = replayed(trace, {UniformMachine{1, {}, 2}, {.policy = PolicyKind::kFifo}});
  CHECK(std::pair(result.jobs_completed, result.jobs_unrunnable) == std::pair<std::size_t, std::size_t>(2, 1));
  CHECK(must(result.wait_s).mean == 45);
  CHECK(must(result.eligible_wait_s).mean == 30);
  CHECK(result.utilization == 0.75);  // 300 GPU-seconds of 2 x 200
  CHECK_THAT(joined(result.warnings),
             Contains("5 GPUs in use at once, on a machine of 2") && Contains("1 job cannot run"));
  CHECK(schedule_csv(trace, schedule) ==
        "id,submit_s,start_s,end_s,eligible_s,wait_s,observed_wait_s,status\n"
        "\"'=a\",1000,1000,1100,1000,0,0,completed\nb,1010,1100,1200,1040,90,50,completed\n"
        "c,1020,,,1020,,0,unrunnable\n");
}

TEST_CASE("on Slurm's nodes a job keeps to its partition and its type of GPU") {
  const Folder folder;
  folder.write(
      "slurm.conf",
      "NodeName=a1 CPUs=8 Gres=gpu:a100:1\nNodeName=v1 CPUs=8 Gres=gpu:v100:1\nNodeName=m1 CPUs=8 Gres=gpu:3g.40gb:2\n"
      "NodeName=c1 CPUs=8\nPartitionName=gpu Nodes=a1,v1,m1 Default=YES\nPartitionName=cpu Nodes=c1\n");
  const Trace trace = trace_of(
      "submit,runtime,gpus,cpus,nodes,gpu_type,partition\n0,100,0.428571,1,1,3g.40gb,\n0,100,0.428571,1,1,3g.40gb,\n"
      "0,100,1,1,1,a100,\n0,100,1,1,1,a100,\n0,100,0,8,1,,cpu\n0,100,0,8,1,,cpu\n0,100,1,1,1,,cpu\n");
  const auto [result, schedule] = replayed(trace, {.scheduler{.slurm = folder.path(), .policy = PolicyKind::kFifo}});
  std::vector<double> starts;
  starts.reserve(schedule.size());
  for (const Outcome& outcome : schedule) starts.push_back(outcome.completed() ? outcome.start.value() : -1);
  CHECK(starts ==
        std::vector<double>{0, 0, 0, 100, 0, 100, -1});  // the blocked GPU job does not hold up the other partition
}

TEST_CASE("a log that the replay reproduces is judged close") {
  const ReplayRequest request{UniformMachine{4, {}, 4}, {.policy = PolicyKind::kEasy}, 1, true};
  const Trace trace = log_at(1, request);
  const Backtest backtest = must(replayed(trace, request).result.backtest);
  CHECK(backtest.grade == "close");
  CHECK_FALSE(backtest.fit);
  CHECK(backtest.by_size.size() == 3);
  CHECK(backtest.by_month.size() == 13);
  CHECK(backtest.overall.utilization == Approx(7000.0 * 12 / 16 / 8760).epsilon(0.02));
  for (const BacktestRow& month : backtest.by_month) {
    CHECK(month.wait_s == Approx(month.observed_wait_s));
    CHECK(month.utilization == Approx(month.observed_utilization));
  }
}

TEST_CASE("the backtest recovers a known availability from the first half, and it carries over to the second") {
  const ReplayRequest request{UniformMachine{4, {}, 4}, {.policy = PolicyKind::kEasy}, 1, true};
  const Backtest backtest = must(replayed(log_at(0.72, request), request).result.backtest);
  const AvailabilityFit fit = must(backtest.fit);
  CHECK(backtest.grade == "far");
  CHECK(fit.availability == Approx(0.72).margin(0.015));
  CHECK(fit.second_half_wait_s == Approx(fit.second_half_observed_wait_s).epsilon(0.2));
  CHECK_THAT(joined(backtest.verdict), Contains("scheduler.availability"));
}

TEST_CASE("a replay that cannot mean anything is refused") {
  const Trace trace = trace_of("submit,runtime,gpus\n0,1,1\n");
  CHECK_THROWS_WITH(replayed(trace, {}), Contains("--nodes"));
  CHECK_THROWS_WITH(replayed(trace, {UniformMachine{2}}), Contains("--gpus-per-node"));
  CHECK_THROWS_WITH(replayed(trace, {UniformMachine{1, {}, 1}, {}, 1, true}), Contains("recorded start"));
}

}  // namespace rackcast::test
