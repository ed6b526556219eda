#include "tests/simcore/simulation/fleets.hpp"

namespace rackcast::test {
namespace {

constexpr const char* kSizes = "submit_h,runtime_h,gpus\n";
constexpr const char* kClasses = "submit_h,runtime_h,gpus,class\n";

double capacity_in_gpus(const CandidateResult& result) { return result.capacity_reference_gpu_hours / 8760; }

}  // namespace

TEST_CASE("nodes that can run nothing neither hide an overload nor add capacity") {
  const Trace trace = trace_of(kClasses + rows(1000, 1, "16,1,large"));
  const CandidateResult result = only(with_large_jobs(year_on({gpu_nodes(1), gpu_nodes(3, "L40S")})), trace);
  CHECK(result.overloaded);
  CHECK(result.excess_share == Approx(0.5).margin(0.002));
  CHECK(result.offered_load == Approx(2).margin(0.01));
  CHECK(capacity_in_gpus(result) == Approx(8));
  CHECK(result.bottleneck == Bottleneck::kGpuMemory);
}

TEST_CASE("gaps that no job fits count towards overload, and not towards capacity") {
  // Six jobs would run at once. Four nodes hold four jobs of 5 GPUs, and seven nodes hold two jobs of three nodes.
  const auto [gpus, nodes, at_once] = GENERATE(table<int, int, int>({{5, 4, 4}, {24, 7, 2}}));
  const CandidateResult result = only(year_on({gpu_nodes(nodes)}), steady(1000, gpus, 6, 1));
  CHECK(result.overloaded);
  CHECK(result.excess_share == Approx(1 - at_once / 6.0).margin(0.005));
  CHECK(capacity_in_gpus(result) == Approx(gpus * at_once));
}

TEST_CASE("jobs that exactly fill a node are no overload") {
  Plan plan = year_on({gpu_nodes(1)});
  plan.scheduler.policy = GENERATE(PolicyKind::kEasy, PolicyKind::kBackfill);
  const int jobs = GENERATE(10, 1000);
  CHECK_FALSE(only(plan, steady(jobs, 8, 1, 1)).overloaded);
  CHECK_FALSE(only(plan, steady(jobs, 1, 8, 1)).overloaded);
}

TEST_CASE("a long queue is no overload if the rest of the trace has room for it") {
  std::string text = kSizes + rows(500, 2, "1,8");  // half of one node, for 1,000 hours
  SECTION("a deadline") { text += rows(300, 0, "1,8", 100); }
  SECTION("a final burst") { text += rows(400, 0, "1,8", 999); }
  SECTION("a last job that runs far beyond the trace") { text += "999,3000,8\n"; }
  SECTION("both") { text += rows(100, 0, "1,8", 998) + "999,3000,8\n"; }
  const CandidateResult result = only(year_on({gpu_nodes(1)}), trace_of(text));
  CHECK_FALSE(result.overloaded);
  CHECK(result.excess_share == 0);
}

TEST_CASE("wide jobs that wait for one long job are no overload") {
  const Trace trace = trace_of(kSizes + rows(1, 0, "2000,1") + rows(5, 200, "20,32", 1) + rows(1000, 1, "1,1", 1));
  const CandidateResult result = only(year_on({gpu_nodes(4)}), trace);
  CHECK(longest_wait_h(result) > 1900);
  CHECK_FALSE(result.overloaded);
}

TEST_CASE("a busy fleet whose queue is stable over a year is not overloaded over a month") {
  const int seed = GENERATE(1, 2, 3);
  const int days = GENERATE(30, 365);
  Plan plan = year_on({gpu_nodes(11)});
  plan.workload.generate = {
      .seed = seed, .days = days, .gpu_hours_per_month = 58'000, .groups = {{"all", "interactive", 1, 40, 32, 3}}};
  const CandidateResult result = only(plan, load_workload(plan.workload));
  CHECK(result.offered_load == Approx(0.9).margin(0.02));
  CHECK_FALSE(result.overloaded);
  CHECK(result.bottleneck == Bottleneck::kGpus);
}

TEST_CASE("a final burst that exceeds the room in the whole trace is an overload") {
  const CandidateResult result =
      only(year_on({gpu_nodes(1)}), trace_of(kSizes + rows(500, 2, "1,8") + rows(750, 0, "1,8", 1000)));
  CHECK(result.overloaded);
  CHECK(result.excess_share == Approx(250.0 / 1250));
}

TEST_CASE("the excess grows from zero without a step as the load passes the availability") {
  Plan plan = year_on({gpu_nodes(1)});
  const double availability = plan.scheduler.config.availability = GENERATE(1.0, 0.8);
  for (const double load : {0.99, 1.0, 1.001, 1.002, 1.004, 1.01, 1.3}) {
    const CandidateResult result = only(plan, steady(2000, 8, load * availability, 1));
    CHECK(result.excess_share == Approx(std::max(0.0, 1 - 1 / load)).margin(0.0011));
    CHECK(result.overloaded == (result.excess_share > 0));
    if (load > 1.003) CHECK(result.overloaded);
  }
}

TEST_CASE("one overloaded partition overloads the fleet, and its excess is weighed by its cloud price") {
  const Trace trace = trace_of("submit_h,runtime_h,gpus,partition\n" + rows(1001, 1, "2,8,a") + rows(1001, 1, "1,8,b"));
  const CandidateResult result =
      only(year_on({gpu_nodes(1, "H100-SXM", {"a"}), gpu_nodes(7, "H100-SXM", {"b"})}), trace);
  CHECK(result.overloaded);
  CHECK(result.excess_share == Approx(1.0 / 3).margin(0.002));
  CHECK(capacity_in_gpus(result) == Approx(12));  // when partition a is full, b has half as much to do
  CHECK(result.bottleneck == Bottleneck::kPartitions);
}

TEST_CASE("a backlog behind an account's limit is no overload") {
  Plan plan = year_on({gpu_nodes(4)});
  plan.scheduler.config.associations = {{.account = "lab", .limits{.gpus = 8}}};
  const CandidateResult result = only(plan, trace_of("submit_h,runtime_h,gpus,account\n" + rows(1000, 1, "12,1,lab")));
  CHECK(longest_wait_h(result) > 400);
  CHECK_FALSE(result.overloaded);
  CHECK(result.bottleneck == Bottleneck::kNone);
}

TEST_CASE("jobs that pile up on slow storage overload it before any of them queues") {
  Plan plan = year_on({gpu_nodes(64)});
  plan.workload.classes = {{"interactive", {}, {{"read_mbs", 1000}}}};
  plan.candidates[0].cluster.storage = {{"nfs-hdd", 100}};
  const CandidateResult result = only(plan, steady(500, 1, 2.5, 1));  // 2.5 GB/s from a server that gives 2
  CHECK(longest_wait_h(result) == 0);
  CHECK(result.overloaded);
  CHECK(result.excess_share == Approx(0.2).margin(0.005));
  CHECK(result.bottleneck == Bottleneck::kStorage);
}

TEST_CASE("bursting without limits is never overloaded, and bursting under a cap can be") {
  Plan plan = year_on({gpu_nodes(1)});
  const Trace trace = steady(2000, 8, 2, 1);
  plan.candidates[0].burst = {4};
  const CandidateResult free = only(plan, trace);
  CHECK_FALSE(free.overloaded);
  CHECK(free.bottleneck == Bottleneck::kGpus);

  const double needed_per_month = free.burst_rent_for_trace / 2000 * 730;
  plan.candidates[0].burst = {4, needed_per_month * 1.5};
  CHECK_FALSE(only(plan, trace).overloaded);
  plan.candidates[0].burst = {4, needed_per_month / 4};
  const CandidateResult capped = only(plan, trace);
  CHECK(capped.overloaded);
  // The node does half of the work, and the other half is paid for in one way or the other.
  const double local = capped.rent_for_trace - capped.burst_rent_for_trace;
  CHECK(local * (1 - capped.excess_share) == Approx(capped.rent_for_trace / 2).epsilon(0.01));
}

TEST_CASE("nodes that can run 2% of the work add 2% to the capacity") {
  const Trace trace = trace_of(kClasses + rows(490, 1, "1,1,large") + rows(10, 49, "1,1,interactive"));
  CHECK(capacity_in_gpus(only(with_large_jobs(year_on({gpu_nodes(1), gpu_nodes(4, "L40S")})), trace)) ==
        Approx(8 / 0.98));
  CHECK(capacity_in_gpus(only(with_large_jobs(year_on({gpu_nodes(4, "L40S")})), trace)) < 32 * 0.02);
}

TEST_CASE("the capacity of nodes that can all run everything adds up") {
  const auto capacity = [](std::vector<NodeGroupSpec> nodes) {
    return capacity_in_gpus(only(year_on(std::move(nodes), "mcmc"), steady(10, 1, 1, 1)));
  };
  CHECK(capacity({gpu_nodes(2), gpu_nodes(3, "L40S")}) == Approx(16 + capacity({gpu_nodes(3, "L40S")})));
}

TEST_CASE("the bottleneck is what wastes the most GPU time") {
  const std::string hosts = "submit_h,runtime_h,gpus,cpus,memory_mib\n";
  NodeGroupSpec node = gpu_nodes(2);
  node.cpus = 64;
  node.memory_gb = 1024;
  const auto bottleneck = [&](const std::string& job) {
    return only(year_on({node}), trace_of(hosts + rows(300, 1, job))).bottleneck;
  };
  CHECK(bottleneck("4,1,1,1024") == Bottleneck::kNone);
  CHECK(bottleneck("20,1,1,1024") == Bottleneck::kGpus);
  CHECK(bottleneck("3,5,1,1024") == Bottleneck::kJobSize);
  CHECK(bottleneck("6,1,32,1024") == Bottleneck::kCores);
  CHECK(bottleneck("6,1,1,500000") == Bottleneck::kMemory);
  CHECK(bottleneck("1,32,1,1024") == Bottleneck::kJobSize);  // no job can run

  Plan plan = year_on({gpu_nodes(4)}, "llm-training");
  CHECK(only(plan, steady(10, 32, 1, 24)).bottleneck == Bottleneck::kNone);
  plan.candidates[0].cluster.fabric = "tcp-10";
  CHECK(only(plan, steady(10, 32, 1, 240)).bottleneck == Bottleneck::kNetwork);

  const Trace mixed = trace_of(hosts + rows(300, 1, "3,0,32,1024") + rows(300, 1, "1,1,1,1024"));
  const CandidateResult full_cpu_nodes = only(year_on({node, cpu_only_nodes(1, 64)}), mixed);
  CHECK(full_cpu_nodes.bottleneck == Bottleneck::kCores);
  CHECK(capacity_in_gpus(full_cpu_nodes) == Approx(16));
}

TEST_CASE("a wait target covers its sizes and accounts, and counts from eligibility") {
  Plan plan = year_on({gpu_nodes(1)});
  plan.targets = {{.wait_hours = 1, .percentile = 100},
                  {.wait_hours = 1, .percentile = 100, .max_gpus = 4},
                  {.wait_hours = 1, .percentile = 50, .accounts = {"b"}},
                  {.wait_hours = 1, .min_gpus = 16}};
  // The second job starts at hour 10 and the third, which became eligible at hour 8, at hour 20.
  const Trace trace = trace_of(
      "submit_h,eligible_h,runtime_h,gpus,account\n0,0,10,8,a\n1,1,10,8,b\n2,8,1,2,b\n3,3,1,0,a\n900,900,1,1,a\n");
  const auto hours = [](const TargetWait& wait) { return std::pair(wait.jobs, wait.wait_s / 3600); };
  using Expected = std::pair<std::size_t, double>;
  std::vector<TargetWait> waits = only(plan, trace).target_waits;
  CHECK(hours(waits.at(0)) == Expected(5, 12));
  CHECK(hours(waits.at(1)) == Expected(2, 12));
  CHECK(hours(waits.at(2)) == Expected(2, 10.5));
  CHECK(hours(waits.at(3)) == Expected(0, 0));
  CHECK(waits.at(2).percentiles_s.front() == 9 * 3600);

  plan.candidates[0].burst = {3};
  plan.workload.classes = {{"interactive", {}, {{"dataset_tb", 0}}}};
  CHECK(hours(only(plan, trace).target_waits.at(0)) == Expected(5, 3));
}

}  // namespace rackcast::test
