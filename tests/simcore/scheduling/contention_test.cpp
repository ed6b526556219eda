// What slows a job on a candidate: its fabric, its neighbours, its storage and its failures.
#include <cmath>

#include "simcore/reports/report.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

/// Sixteen ports of a 100GbE switch lead down at first, and 25 once it is oversubscribed fourfold.
Candidate ethernet(int nodes, double oversubscription) {
  Candidate candidate = cluster(fmt::format("1:{}", oversubscription), nodes, "H100-SXM", "roce-100");
  candidate.cluster.oversubscription = oversubscription;
  candidate.cluster.storage = {{"parallel-flash", 5000}};
  return candidate;
}

Plan reading(double mbs, std::vector<StorageSpec> storage, std::map<std::string, double> more = {}) {
  Plan plan = plan_for("interactive", {cluster("a", 8)});
  more["read_mbs"] = mbs;
  plan.workload.classes = {{"interactive", {}, more}};
  plan.candidates[0].cluster.storage = std::move(storage);
  return plan;
}

}  // namespace

TEST_CASE("a slow fabric stretches a multi-node job as a hand calculation says") {
  // A step computes for 1.5 s and all-reduces 21 GB, of which 80% can hide. A ring of 32 sends 2 x 31/32 of that: at
  // about 350 GB/s on NVLink, or at 12.2 GB/s on one 100GbE card.
  const double sent = 2 * 31 / 32.0 * 21;
  const CandidateResult result =
      only(plan_for("llm-training", {cluster("a", 4, "H100-SXM", "roce-100")}), steady(1, 32, 1, 1));
  CHECK(result.busy_gpu_hours == Approx(32 * (sent / 12.2) / (1.5 + 0.2 * sent / 350)).epsilon(0.005));
  CHECK(result.gpu_time.network / result.busy_gpu_hours == Approx(1 - 1.5 / (sent / 12.2)).epsilon(0.005));
}

TEST_CASE("oversubscription slows only jobs that leave their leaf") {
  const Plan plan = plan_for("llm-training", {ethernet(50, 1), ethernet(50, 4)});
  const auto small = compared(plan, steady(1, 64, 1, 1)).candidates;
  const auto large = compared(plan, steady(1, 400, 1, 1)).candidates;
  CHECK(small[1].busy_gpu_hours == Approx(small[0].busy_gpu_hours));
  CHECK(large[1].busy_gpu_hours / large[0].busy_gpu_hours == Approx(4).epsilon(0.01));
}

TEST_CASE("the same job is slower where it lands across two leaves, and slower again beside another that does") {
  // Idle jobs hold all but the nodes named, so the job has no choice. The leaves' boundary lies before node 25.
  const auto hours_on = [](const std::vector<std::vector<int>>& jobs) {
    std::string text = "submit,runtime,gpus,class\n";
    for (int node = 0; node < 50; ++node) {
      const auto job =
          std::ranges::find_if(jobs, [&](const auto& nodes) { return node >= nodes[0] && node < nodes[1]; });
      text += fmt::format("0,{},8,interactive\n", job == jobs.end() ? 1'000'000 : 1 + 2 * (*job)[2]);
    }
    for (int job = 0; job <= jobs.back()[2]; ++job) text += fmt::format("{},3600,96,llm-training\n", 2 + 2 * job);
    return only(plan_for("llm-training", {ethernet(50, 4)}), trace_of(text)).gpu_time.network / (jobs.back()[2] + 1);
  };
  const double inside = hours_on({{0, 12, 0}});
  const double across = hours_on({{19, 31, 0}});
  CHECK(across == Approx(inside).epsilon(0.001));  // its six flows just fit the 6.25 that the uplinks carry
  // Two such jobs ask for twelve, and each then takes 12 / 6.25 times its 3.4 s a step, of which it computes for 1.5.
  const double step = 2 * 95 / 96.0 * 21 / 12.2;
  CHECK(hours_on({{19, 31, 0}, {13, 19, 1}, {31, 37, 1}}) / across ==
        Approx((step * 12 / 6.25 - 1.5) / (step - 1.5)).epsilon(0.01));
}

TEST_CASE("jobs that outrun the storage slow down together, and writes weigh more than reads") {
  // 64 jobs read 125 MB/s each from a server that gives 2 GB/s.
  const CandidateResult result = only(reading(125, {{"nfs-hdd", 100}}), steady(64, 1, 1, 0));
  CHECK(result.busy_gpu_hours == Approx(64 * 4));
  CHECK(result.gpu_time.storage == Approx(64 * 3));
  CHECK(result.capacity_reference_gpu_hours == Approx(64 * 8760 / 4.0));
  CHECK_THAT(joined(result.warnings), Contains("75% of busy GPU time goes to waiting for storage"));
  // 7.5 GB a minute is 125 MB/s too, but the server writes only 1.5 GB/s.
  CHECK(only(reading(0, {{"nfs-hdd", 100}}, {{"checkpoint_gb", 7.5}, {"checkpoint_minutes", 1}}), steady(64, 1, 1, 0))
            .busy_gpu_hours == Approx(64 * 8 / 1.5));
}

TEST_CASE("a node reads no faster than its storage port, however fast the storage is") {
  // Eight GPUs want 3 GB/s each through a port of 12.2 GB/s. Four of them just fit.
  const Plan plan = reading(3000, {{"parallel-flash", 5000}});
  const CandidateResult result = only(plan, steady(1, 8, 1, 0));
  CHECK(result.busy_gpu_hours == Approx(8 * 24 / 12.2));
  CHECK(result.gpu_time.storage == Approx(8 * 24 / 12.2 - 8));
  CHECK(result.gpu_time.network == 0);
  CHECK(only(plan, steady(1, 4, 1, 0)).busy_gpu_hours == Approx(4));
}

TEST_CASE("a written byte takes as much of a storage port as one that is read") {
  // Eight GPUs write 90 GB a minute each, which is 12 GB/s through a port of 12.2 GB/s.
  const Plan plan = reading(0, {{"parallel-flash", 10'000}}, {{"checkpoint_gb", 90}, {"checkpoint_minutes", 1}});
  CHECK(only(plan, steady(1, 8, 1, 0)).gpu_time.storage == 0);
}

TEST_CASE("over TCP, a job that only reads is as fast on a shared fabric as on a storage network of the same kind") {
  // Eight GPUs want 2 GB/s each through a port of 11.75 GB/s.
  Plan plan = reading(2000, {});
  plan.candidates = {cluster("a", 4, "H100-SXM", "tcp-100")};
  plan.candidates[0].cluster.storage = {{"parallel-flash", 5000}};
  plan.candidates[0].cluster.storage_fabric = GENERATE(as<std::string>(), "tcp-100", kSharedFabric);
  const CandidateResult result = only(plan, steady(1, 8, 1, 0));
  CHECK(result.busy_gpu_hours == Approx(8 * 16 / 11.75));
  CHECK(result.gpu_time.network == 0);
}

TEST_CASE("two jobs that each fill the NICs of the same nodes run at half speed") {
  // With full overlap, a step is all communication.
  Plan plan = plan_for("llm-training", {cluster("a", 2, "H100-SXM", "roce-100")});
  plan.workload.classes = {{"llm-training", {}, {{"overlap", 1}}}};
  const CandidateResult one = only(plan, trace_of("submit,runtime,gpus,nodes\n0,3600,8,2\n"));
  const CandidateResult two = only(plan, trace_of("submit,runtime,gpus,nodes\n0,3600,8,2\n0,3600,8,2\n"));
  CHECK(two.busy_gpu_hours == Approx(4 * one.busy_gpu_hours));
  CHECK(two.gpu_time.network == Approx(2 * one.gpu_time.network + 2 * one.busy_gpu_hours));
  CHECK(two.gpu_time.storage == 0);
}

TEST_CASE("on a shared fabric, reads take their time on the NICs from the collectives") {
  // The collectives fill the NICs. For each second of computing, a node also reads 4 GB, at 12.2 GB/s.
  Plan plan = plan_for("llm-training", {ethernet(2, 1), ethernet(2, 1)});
  plan.candidates[1].name = "shared";
  plan.candidates[1].cluster.storage_fabric = kSharedFabric;
  plan.workload.classes = {{"llm-training", {}, {{"overlap", 1}, {"read_mbs", 500}, {"checkpoint_gb", 0}}}};
  const auto results = compared(plan, steady(1, 16, 1, 0)).candidates;
  CHECK(results[1].gpu_time.network - results[0].gpu_time.network ==
        Approx(results[0].gpu_time.useful * 4 / 12.2).epsilon(0.01));
  CHECK(results[1].gpu_time.storage == 0);
}

TEST_CASE("on a shared fabric, the nodes of a leaf read through its uplinks") {
  // The 25 nodes of each leaf want 8 GB/s each, and its uplinks carry a quarter of 25 x 12.2 GB/s.
  Plan plan = reading(1000, {});
  plan.candidates = {ethernet(50, 4)};
  CHECK(only(plan, steady(50, 8, 1, 0)).busy_gpu_hours == Approx(400));
  plan.candidates[0].cluster.storage_fabric = kSharedFabric;
  const CandidateResult result = only(plan, steady(50, 8, 1, 0));
  CHECK(result.busy_gpu_hours == Approx(400 * 8 / (12.2 / 4)));
  CHECK(result.gpu_time.network == Approx(result.busy_gpu_hours - 400));
}

TEST_CASE("local drives spare the shared tier what they hold, after the first pass") {
  const auto hours = [](double cache_tb) {
    return only(reading(125, {{"nfs-hdd", 100}, {"local-nvme", cache_tb}}, {{"dataset_tb", 2}, {"dataset_passes", 2}}),
                steady(64, 1, 1, 0))
        .busy_gpu_hours;
  };
  CHECK(hours(16) == Approx(64 * 4 * 0.5));  // each node holds all 2 TB
  CHECK(hours(8) == Approx(64 * 4 * 0.75));
}

TEST_CASE("datasets and checkpoints that outgrow their tier get a warning") {
  // A job a day holds two 1 TB checkpoints for its six hours, and leaves one for 9.5 days.
  const std::map<std::string, double> data{
      {"dataset_tb", 95}, {"checkpoint_gb", 1000}, {"checkpoint_minutes", 300}, {"checkpoint_days", 9.5}};
  const Trace trace = steady(1001, 1, 6, 24);
  CHECK_THAT(joined(only(reading(0, {{"nfs-hdd", 100}, {"tape", 1000}}, data), trace).warnings),
             Contains("Datasets (95.0 TB) and checkpoints (10.0 TB) outgrow the 100.0 TB"));
  CHECK_THAT(joined(only(reading(0, {{"nfs-hdd", 110}}, data), trace).warnings), !Contains("outgrow"));
}

TEST_CASE("failures cost what Daly's formula says") {
  // With failures at rate r, a stretch of t between checkpoints meets e^(rt) - 1 of them, and takes that many times
  // 1/r plus the restart. A requeued job can also fail during its restart R, which gives e^(rR) times as many.
  const double interval = GENERATE(1.0, 4.0);
  Plan plan = plan_for("interactive", {cluster("a")});
  plan.workload.classes = {{"interactive", {}, {{"checkpoint_minutes", 60 * interval}}}};
  const bool requeues = GENERATE(false, true);
  plan.failures = {.per_1000_node_days = 600, .restart_minutes = 30, .repair_hours = requeues ? 1.0 : 0.0};
  const double rate = 4 * 0.6 / 24;
  const double failures = 4000 * 8 / interval * std::expm1(rate * interval) * (requeues ? std::exp(rate * 0.5) : 1);
  const CandidateResult result = only(plan, steady(4000, 32, 8, 48));
  CHECK(static_cast<double>(result.node_failures) == Approx(failures).epsilon(0.05));
  CHECK(result.gpu_time.failures / 32 == Approx(failures * (1 / rate + (requeues ? 0 : 0.5)) - 4000 * 8).epsilon(0.05));
  CHECK(result.gpu_time.useful == Approx(4000 * 8 * 32));
}

TEST_CASE("idle GPUs are told apart by whether a job was waiting") {
  // For two hours 24 GPUs work and a second such job waits. That then runs for two hours; a last job runs for one.
  const CandidateResult result =
      only(plan_for("interactive", {cluster("a")}), trace_of("submit_h,runtime_h,gpus\n0,2,24\n0,2,24\n9,1,8\n"));
  CHECK(result.gpu_time.useful == Approx(104));
  CHECK(result.gpu_time.idle_with_queue == Approx(2 * 8));
  CHECK(result.gpu_time.idle == Approx(320 - 104 - 16));
}

TEST_CASE("the parts of GPU time add up, whatever holds the jobs back") {
  Plan plan = plan_for("llm-training", {ethernet(40, 4)});
  plan.candidates[0].cluster.storage = {{"nfs-hdd", 100}};
  plan.workload.generate = {.seed = GENERATE(1, 2, 3),
                            .days = 30,
                            .gpu_hours_per_month = 60'000,
                            .groups = {{"a", "llm-training", 3, 9, 128}, {"b", "vision-training", 1, 9, 16}}};
  plan.workload.generate->groups[0].qos = "high";
  plan.workload.generate->groups[1].qos = "low";
  plan.scheduler.config.qos = {{.name = "high", .preempts{"low"}}};
  plan.failures = {.per_1000_node_days = 50, .repair_hours = GENERATE(0.0, 2.0)};
  plan.services = {{.name = "chat", .model = "llama-3-8b", .users = 100}};
  const CandidateResult result = only(plan, load_workload(plan.workload));
  const GpuTime& time = result.gpu_time;
  double all = 0;
  for (const auto& [name, part] : gpu_time_parts()) {
    INFO(name);
    CHECK(time.*part > 0);
    all += time.*part;
  }
  CHECK(all == Approx(320 * result.timeline_step_s * static_cast<double>(result.utilization_timeline.size()) / 3600));
  CHECK(time.useful + time.network + time.storage + time.failures + time.preemption == Approx(result.busy_gpu_hours));
}

TEST_CASE("by option a job takes fewer of a faster GPU, as far as its memory allows") {
  const auto [vram, gpus] = GENERATE(table<double, double>({{8, 2}, {32, 4}}));
  Plan plan = plan_for("fp64-simulation", {cluster("a")});
  plan.workload.recorded_on.gpu = "V100-SXM2-32";
  plan.workload.classes = {
      {"fp64-simulation", {}, {{"fp64_share", 1}, {"memory_share", 0}, {"all_reduce_gb", 0}, {"vram_gb", vram}}}};
  plan.workload.fewer_gpus = true;
  const CandidateResult result = only(plan, steady(1, 8, 1, 1));
  CHECK(result.busy_gpu_hours == Approx(8 * 7.8 / 33.5));  // the same work, at 33.5 TFLOPS for 7.8
  CHECK(std::ranges::max(result.utilization_timeline) * 32 == Approx(gpus));
}

TEST_CASE("a job that cannot be divided is unrunnable where one GPU is too small, with the reason") {
  Plan plan = plan_for("mcmc", {cluster("a", 4, "L40S")});
  plan.workload.classes = {{"mcmc", {}, {{"vram_gb", 60}}}};
  CHECK(only(plan, steady(3, 1, 1, 1)).unrunnable ==
        std::map<std::string, std::size_t>{{"needs 60 GB on one GPU, since mcmc cannot be divided over several", 3}});
}

}  // namespace rackcast::test
