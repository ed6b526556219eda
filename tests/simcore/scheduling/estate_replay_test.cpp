#include "simcore/compat/replay.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

Plan plan_with_mixed_estate() {
  Plan plan{.scheduler{.policy = PolicyKind::kEasy}};
  plan.catalog = {{"gpu", "P100", kBasedOn, "V100-PCIe-32"}, {"gpu", "P100", "price", "100", "EUR"}};
  plan.existing = {
      .cluster{.nodes = {{.gpu = "P100", .gpus_per_node = 2, .retire_year = 1, .partitions = {"old", "gpu"}},
                         {.gpu = "L40S", .gpus_per_node = 2, .partitions = {"gpu"}},
                         {.cpus = 4, .partitions = {"cpu"}}}}};
  return plan;
}

/// Replays jobs of 100 s that are submitted at once. Each row has GPUs, cores, partition and GPU type.
TraceReplay replayed_on_estate(const Plan& plan, const std::vector<std::string>& rows) {
  std::string text = "submit,runtime,gpus,cpus,partition,gpu_type\n";
  for (const std::string& row : rows) text += "0,100," + row + '\n';
  ForkingSimulator simulator;
  return replay_trace(trace_of(text), replay_request_of(as_recorded(plan), catalog(), false), simulator);
}

double second_start_on_estate(const std::string& row) {
  return replayed_on_estate(plan_with_mixed_estate(), {row, row}).schedule.at(1).start.value();
}

}  // namespace

TEST_CASE("a replay on the existing estate keeps jobs to their partition and GPU type, and ignores retirements") {
  CHECK(second_start_on_estate("2,1,gpu,") == 0);
  CHECK(second_start_on_estate("2,1,old,") == 100);
  CHECK(second_start_on_estate("2,1,gpu,tesla_p100") == 100);
  CHECK(second_start_on_estate("0,4,cpu,") == 100);
  CHECK(second_start_on_estate("0,4,,") == 100);
  CHECK(second_start_on_estate("0,4,gpu,") == 0);
}

TEST_CASE("a replay on the existing estate says which partitions and GPU types it lacks") {
  const ReplayResult result = replayed_on_estate(plan_with_mixed_estate(), {"1,1,lab,", "1,1,gpu,k80"}).result;
  CHECK((result.jobs_completed == 2 && result.nodes == 3 && result.capacity == 4));
  CHECK_THAT(joined(result.warnings),
             Contains("estate has no partition \"lab\"") && Contains("no GPU of type \"k80\""));
}

TEST_CASE("identical nodes in a plan come before its estate in a replay") {
  Plan plan = plan_with_mixed_estate();
  plan.today = UniformMachine{5, {}, 8};
  CHECK(replayed_on_estate(plan, {"1,1,,"}).result.capacity == 40);
}

TEST_CASE("the recorded part of a plan opens by itself, with the plan's own hardware") {
  Plan plan = plan_with_mixed_estate();
  plan.workload = example_plan(catalog(), "refresh").workload;
  const Plan recorded = as_recorded(plan);
  CHECK(parse_plan(to_json_text(recorded, {}), "the plan", {}, catalog()) == recorded);
}

}  // namespace rackcast::test
