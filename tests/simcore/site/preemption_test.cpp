#include <fmt/core.h>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/site/job_runs.hpp"
#include "simcore/planning/site/site_conditions.hpp"
#include "tests/simcore/site/small_sites.hpp"
#include "workloads/synthesis/random.hpp"

namespace rackcast::test {
namespace {

constexpr const char* kLowThenHigh = "1,0,1000,2000,4,8,low\n2,100,50,100,4,8,high";

}  // namespace

TEST_CASE("a requeued job starts again, and waits only until its first start") {
  for (const PolicyKind policy : {PolicyKind::kFifo, PolicyKind::kEasy}) {
    const SmallReplay run(site_jobs(kLowThenHigh), 1, two_qos(PreemptMode::kRequeue, policy));
    CHECK(run.starts() == Moments{0, 100});
    CHECK(run.ends() == Moments{1150, 150});
    const InterruptionLosses losses = losses_in(run.problem, run.schedule.segments);
    CHECK(losses.preemptions == 1);
    CHECK(losses.preempted_gpu_hours == Approx(4 * 100.0 / 3600));
  }
}

TEST_CASE("a requeued job is held for the requeue delay, and keeps its work if the log shows that jobs resume") {
  Trace trace = site_jobs("1,0,1000,2000,4,8,low\n2,100,5,100,4,8,high");
  trace.requeued_jobs_resume = true;
  CHECK(SmallReplay(trace, 1, two_qos(PreemptMode::kRequeue)).ends() == Moments{110 + 900, 105});
}

TEST_CASE("a cancelled job ends after its grace time, unless it finishes first") {
  SchedulerSpec scheduler = two_qos(PreemptMode::kCancel);
  scheduler.config.qos[1].grace_time = Seconds(60);
  const SmallReplay cancelled(site_jobs(kLowThenHigh), 1, scheduler);
  CHECK(cancelled.ends() == Moments{160, 210});
  CHECK(losses_in(cancelled.problem, cancelled.schedule.segments).cancellations == 1);
  const SmallReplay spared(site_jobs("1,0,130,2000,4,8,low\n2,100,50,100,4,8,high"), 1, scheduler);
  CHECK(spared.ends() == Moments{130, 180});
  CHECK(spared.schedule.segments.empty());
}

TEST_CASE("a job cannot be preempted before its exempt time") {
  SchedulerSpec scheduler = two_qos(PreemptMode::kRequeue);
  scheduler.config.preemption.exempt_time = Seconds(300);
  CHECK(SmallReplay(site_jobs(kLowThenHigh), 1, scheduler).starts() == Moments{0, 300});
}

// slurm.conf(5): "Suspended jobs will not release GRES."
TEST_CASE("suspending a job frees its cores and not its GPUs") {
  const SchedulerSpec scheduler = two_qos(PreemptMode::kSuspend);
  const SmallReplay cores(site_jobs("1,0,1000,2000,2,8,low\n2,100,50,100,2,8,high"), 1, scheduler);
  CHECK(cores.starts() == Moments{0, 100});
  CHECK(cores.ends() == Moments{1050, 150});
  CHECK(losses_in(cores.problem, cores.schedule.segments).preempted_gpu_hours == 0);
  CHECK(SmallReplay(site_jobs(kLowThenHigh), 1, scheduler).starts() == Moments{0, 1000});
}

TEST_CASE("only the jobs that are in the way are preempted, and none while a node is free") {
  const Trace trace =
      site_jobs("0,0,1000,2000,2,1,high\n1,1,1000,2000,2,1,low\n2,2,1000,2000,4,1,low\n3,100,50,100,4,1,high");
  const SmallReplay full(trace, 2, two_qos(PreemptMode::kRequeue));
  CHECK(full.ends() == Moments{1000, 1001, 1150, 150});
  CHECK(SmallReplay(trace, 3, two_qos(PreemptMode::kRequeue)).schedule.segments.empty());
}

TEST_CASE("a partition preempts those of a lower tier, unless their mode is off") {
  SchedulerSpec scheduler{.policy = PolicyKind::kFifo,
                          .config{.partitions{{.name = "owner", .tier = 10}, {.name = "shared"}},
                                  .preemption{.by = PreemptBy::kPartition}}};
  const Trace trace = site_jobs("1,0,1000,2000,4,8,,shared\n2,100,50,100,4,8,,owner");
  CHECK(SmallReplay(trace, 1, scheduler).starts() == Moments{0, 100});
  scheduler.config.partitions[1].preempt_mode = PreemptMode::kOff;
  CHECK(SmallReplay(trace, 1, scheduler).starts() == Moments{0, 1000});
}

TEST_CASE("without rules, the QoS that the log shows preempted yields to the others") {
  Trace trace = site_jobs(kLowThenHigh);
  trace.jobs[0].preemptions = 1;
  trace.requeued_jobs_resume = false;
  ForkingSimulator simulator;
  ReplayRequest request{UniformMachine{1, 8, 4}, {.policy = PolicyKind::kFifo}};
  const ReplayResult assumed = replay_trace(trace, request, simulator).result;
  CHECK(assumed.preemptions == 1);
  CHECK_THAT(joined(assumed.warnings), Contains("jobs of the QoS \"low\" preempted"));
  REQUIRE(assumed.wait_by_qos.size() == 2);
  CHECK(assumed.wait_by_qos[1].name == "low");
  CHECK(assumed.wait_by_qos[1].preemptions == 1);

  request.scheduler.config.preemption.by = PreemptBy::kNone;
  const ReplayResult refused = replay_trace(trace, request, simulator).result;
  CHECK(refused.wait_by_qos.at(0).wait_s.mean == 900);
  CHECK_THAT(joined(refused.warnings), Contains("has no rules for preemption"));
}

TEST_CASE("whatever interrupts jobs, no GPU is used twice, no work is lost from the books, and the order holds") {
  for (std::uint64_t seed = 1; seed <= 48; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const auto pick = [&](std::size_t count) { return static_cast<int>(random.below(count)); };
    std::string rows;
    for (int job = 1, submit = 0; job <= 120; ++job, submit += pick(60)) {
      const int runtime = 1 + pick(400);
      const std::string id = pick(3) == 0 ? fmt::format("{}_{}", 1000 + job / 40, job) : std::to_string(job);
      rows += fmt::format("{},{},{},{},{},{},{},,ana,{},{}\n", id, submit, runtime, runtime + pick(300), 1 + pick(4),
                          1 + pick(8), pick(2) == 0 ? "low" : "high",
                          pick(5) == 0 ? fmt::format("afterok:{}", 1 + pick(120)) : "", contains(id, "_") ? "2" : "");
    }
    SchedulerSpec scheduler =
        two_qos(seed % 3 == 0 ? PreemptMode::kSuspend : PreemptMode::kRequeue, static_cast<PolicyKind>(seed % 4));
    scheduler.config.qos[1].grace_time = Seconds(pick(2) * 20);
    scheduler.config.preemption.exempt_time = Seconds(pick(2) * 30);
    scheduler.config.priority.age = pick(2) * 1000;
    scheduler.outages = {{"1000", 0.1, 1}, {"2000", 0.2, 0.34, OutageKind::kUnplanned}};
    Trace trace = site_jobs(rows);
    trace.requeued_jobs_resume = pick(2) == 0;
    Problem problem = build_replay_problem(trace, {UniformMachine{3, 8, 4}, scheduler}).problem;
    if (seed % 5 == 0) problem.failures = {1e-3, Seconds(5), seed, Seconds(100)};
    PlainEngine engine;
    const Schedule schedule = replay_in_segments(problem, engine, seed);
    REQUIRE(std::ranges::all_of(schedule.outcomes, &Outcome::completed));
    for (const auto& [job, predecessor] : problem.dependencies)
      CHECK(schedule.outcomes[job].start >= schedule.outcomes[predecessor].end);

    const JobRuns runs = must(split_into_runs(problem, schedule));
    std::vector<double> done(trace.jobs.size());
    std::map<double, double> gpu_changes;
    for (JobIndex run = 0; run < runs.outcomes.size(); ++run) {
      const Outcome& outcome = runs.outcomes[run];
      done[runs.problem.jobs[run].source] += runs.problem.jobs[run].runtime.value();
      gpu_changes[outcome.start.value()] += runs.problem.shape_of(run).ways[0].total.gpus();
      gpu_changes[outcome.end.value()] -= runs.problem.shape_of(run).ways[0].total.gpus();
      CHECK(outcome.start >= runs.problem.jobs[run].ready - kSecond / 1000);
      CHECK((outcome.start < Seconds(1000) || outcome.start >= Seconds(1360)));
    }
    double in_use = 0;
    CHECK(std::ranges::all_of(gpu_changes, [&](const auto& change) { return (in_use += change.second) <= 12; }));
    CHECK(std::ranges::equal(done, trace.jobs,
                             [](double work, const Job& job) { return work == Approx(job.runtime.value()); }));
  }
}

}  // namespace rackcast::test
