#include <fmt/core.h>

#include "tests/simcore/site/small_sites.hpp"

namespace rackcast::test {
namespace {

const SchedulerSpec kInOrder{.policy = PolicyKind::kFifo};

}  // namespace

TEST_CASE("a job becomes eligible when its predecessor ends in the replay, not when it did in the log") {
  // On one node, job 2 waited for job 1, and job 3 for the end of job 2.
  Trace trace = trace_of(
      "id,user,submit,eligible,wait,runtime,gpus,nodes\n1,bo,0,0,0,1000,4,1\n2,ana,0,0,1000,100,4,1\n3,ana,0,1100,1100,"
      "100,4,1\n");
  CHECK(SmallReplay(trace, 2, kInOrder).starts() == Moments{0, 0, 1100});
  reconstruct_jobs(trace);
  const SmallReplay larger(trace, 2, kInOrder);
  CHECK(larger.starts() == Moments{0, 0, 100});
  CHECK(larger.times(&Outcome::held) == Moments{0, 0, 100});
  CHECK(SmallReplay(trace, 1, kInOrder).starts() == Moments{0, 1000, 1100});
}

TEST_CASE("a dependent job keeps its place by submit time, unless age counts") {
  const Trace trace = site_jobs("1,0,100,100,4,1\n2,1,100,100,4,1,,,,afterok:1\n3,2,100,100,4,1");
  CHECK(SmallReplay(trace, 1, kInOrder).starts() == Moments{0, 100, 200});
  SchedulerSpec by_age = kInOrder;
  by_age.config.priority = {.age = 1000, .max_age = kHour, .calc_period = kSecond};
  CHECK(SmallReplay(trace, 1, by_age).starts() == Moments{0, 200, 100});
}

TEST_CASE("a throttle limits the running tasks however large the cluster is") {
  std::string rows;
  for (int task = 1; task <= 5; ++task) rows += fmt::format("7_{},0,{},900,1,1,,,,,2\n", task, task == 1 ? 250 : 100);
  CHECK(SmallReplay(site_jobs(rows), 8, kInOrder).starts() == Moments{0, 0, 100, 200, 250});
}

TEST_CASE("a job whose predecessor cannot run, or runs in the cloud, still starts") {
  const Trace trace = site_jobs("1,0,100,100,8,1\n2,1,50,50,1,1,,,,afterok:1");
  SmallReplay run(trace, 1, kInOrder);
  CHECK(run.schedule.outcomes[0].fate == Fate::kTooLarge);
  CHECK(run.starts()[1] == 100);
  run.problem.burst = Bursting{Seconds(10)};
  run.problem.shapes[0].cloud_time_scale = 3;
  PlainEngine engine;
  const std::vector<Outcome> outcomes = replay(run.problem, engine);
  CHECK(outcomes[1].fate == Fate::kRan);  // the time for which it was held does not count towards bursting
  CHECK(outcomes[1].start == Seconds(300));
}

}  // namespace rackcast::test
