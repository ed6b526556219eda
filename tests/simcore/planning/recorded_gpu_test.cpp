#include "simcore/planning/simulation/demand.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

constexpr const char* kV100 = "V100-PCIe-32";
constexpr const char* kA100 = "A100-PCIe-40";

/// Returns jobs that start a week apart. Each row has hours, GPUs, nodes, GPU type and partition.
Trace typed_jobs(const std::vector<std::string>& rows) {
  std::string text = "submit,runtime_h,gpus,nodes,gpu_type,partition\n";
  for (std::size_t row = 0; row < rows.size(); ++row) text += fmt::format("{},{}\n", row * 604'800, rows[row]);
  return trace_of(text);
}

Plan plan_on_estate(std::vector<NodeGroupSpec> nodes, const std::string& job_class = "llm-finetune") {
  Plan plan = plan_for(job_class, {{"same"}});
  plan.workload.recorded_on = {};
  plan.finance.lead_months = 0;
  plan.existing = {.cluster{.nodes = std::move(nodes), .fabric = "ib-hdr-200", .storage = {{"parallel-flash", 500}}}};
  return plan;
}

std::vector<std::string> recorded_gpus(const Demand& demand) {
  std::vector<std::string> ids;
  ids.reserve(demand.kind_of_job.size());
  for (const std::uint32_t kind : demand.kind_of_job) ids.push_back(demand.gpu_of(demand.kinds[kind]).id);
  return ids;
}

std::optional<Finding> finding_in(const Demand& demand, const std::string& code) {
  const auto found = std::ranges::find(demand.findings, code, &Finding::code);
  return found != demand.findings.end() ? std::optional(*found) : std::nullopt;
}

using GpuIds = std::vector<std::string>;

}  // namespace

TEST_CASE("a job keeps its run time on the GPU that it ran on, and the speed-up is the same in both directions") {
  const auto [old_gpu, new_gpu] = GENERATE(std::pair(kV100, kA100), std::pair("T4", "L40S"), std::pair("A40", "B200"));
  Plan plan = plan_for("llm-finetune", {cluster("old", 1, old_gpu), cluster("new", 1, new_gpu)});
  plan.workload.classes = {{.id = "llm-finetune", .values = {{"vram_gb", 10}}}};
  plan.workload.recorded_on.by_type = {{"OLD", old_gpu}, {"new", new_gpu}};
  const Comparison result = compared(plan, typed_jobs({"100,1,1,old,", "100,1,1,old,", "100,1,1,new,"}));
  const double slowdown = (result.candidates[0].busy_gpu_hours - 200) / 100;
  CHECK(slowdown > 1.2);
  CHECK(200 / (result.candidates[1].busy_gpu_hours - 100) == Approx(slowdown).epsilon(0.01));
}

TEST_CASE("a job's GPU comes from its type, then from its partition, and then from the plan's GPU") {
  Plan plan = plan_on_estate({{.gpu = kV100, .gpus_per_node = 2, .partitions = {"old", "all"}},
                              {.gpu = kA100, .gpus_per_node = 4, .partitions = {"all"}}});
  plan.workload.recorded_on = {.gpu = "L4", .by_type = {{"big", "B200"}}, .by_partition = {{"lab", "A40"}}};
  const Trace trace = typed_jobs(
      {"1,1,1,big,old", "1,1,1,a100,lab", "1,1,1,,lab", "1,1,1,,old", "1,1,1,,all", "1,1,1,k80,old", "1,1,1,,"});
  const Demand demand = analyse_plan_demand(trace, plan, catalog());
  CHECK(recorded_gpus(demand) == GpuIds{"B200", kA100, "A40", kV100, "L4", kV100, "L4"});
  CHECK(must(finding_in(demand, "gpu-types-unmatched")).words("types") == GpuIds{"k80"});
  CHECK(must(finding_in(demand, "gpu-types-matched")).words("gpus") == GpuIds{kA100});
  CHECK(!finding_in(demand, "gpu-type-ambiguous"));
  CHECK(!finding_in(demand, "unused-recorded-keys"));
}

TEST_CASE("an ambiguous type is settled by its partition or by the other types, and is otherwise reported") {
  Plan plan = plan_on_estate({{.gpu = "A100-SXM-80", .count = 4, .partitions = {"large", "all"}},
                              {.gpu = kA100, .partitions = {"small", "all"}}});
  const Trace settled = typed_jobs({"1,1,1,a100,all", "1,1,1,a100_80gb,all", "1,1,1,nvidia_a100,small"});
  const Trace beside = typed_jobs({"1,1,1,a100,all", "1,1,1,a100_80gb,all"});
  CHECK(recorded_gpus(analyse_plan_demand(settled, plan, catalog())).back() == kA100);
  CHECK(recorded_gpus(analyse_plan_demand(beside, plan, catalog())) == GpuIds{kA100, "A100-SXM-80"});

  plan.workload.recorded_on.by_type = {{"a10", "A10"}};
  const Trace open = typed_jobs({"1,1,1,a100,all"});
  const Demand demand = analyse_plan_demand(open, plan, catalog());
  CHECK(must(finding_in(demand, "gpu-type-ambiguous")).words("alternatives") == GpuIds{kA100});
  CHECK(must(finding_in(demand, "unused-recorded-keys")).words("keys") == GpuIds{"a10"});
}

TEST_CASE("the reference GPU is the estate's or the trace's main one, and stays the same as demand changes") {
  const Trace trace = typed_jobs({"10,1,1,t4,", "10,1,1,t4,", "10,1,1,t4,", "25,1,1,l4,", "1,1,1,,"});
  const Demand today = analyse_demand(trace, {}, catalog());
  CHECK(today.recorded_gpu->id == "T4");
  CHECK(must(finding_in(today, "recorded-gpu-assumed")).number("jobs") == 1);
  CHECK(today.yearly_gpu_hours() > 56 * (kYear / today.span));  // an hour of an L4 does more than one of a T4

  Trace later = trace;
  later.jobs.erase(later.jobs.begin(), later.jobs.begin() + 2);
  CHECK(recorded_gpus(analyse_grown_demand(later, today, {}, catalog())) == GpuIds{"T4", "L4", "T4"});

  const Plan plan = plan_on_estate({{.gpu = "T4", .gpus_per_node = 2}, {.gpu = "L4", .gpus_per_node = 4}});
  CHECK(analyse_plan_demand(trace, plan, catalog()).recorded_gpu->id == "L4");
}

TEST_CASE("jobs replayed on the estate that recorded them keep their run times, also across nodes and under a cap") {
  const Plan plan = plan_on_estate(
      {{.gpu = kV100, .gpus_per_node = 2, .count = 4, .fabric = "tcp-10", .partitions = {"old"}},
       {.gpu = "H100-SXM", .gpus_per_node = 4, .count = 4, .power_cap_w = 400, .nics = 1, .partitions = {"new"}}},
      "llm-training");
  const Trace trace = typed_jobs({"10,8,4,,old", "10,2,1,v100,old", "10,16,4,,new", "10,4,2,h100,new"});
  CHECK(only(plan, trace).busy_gpu_hours == Approx(300).epsilon(0.005));
}

TEST_CASE("a job needs no more GPU memory than its own GPU had") {
  const Trace trace = typed_jobs({"1,1,1,t4,", "1,1,1,h100,"});
  const Demand demand = analyse_demand(trace, {.job_class = "llm-training"}, catalog());
  CHECK(demand.kinds[0].vram_gb == 16);
  CHECK(demand.kinds[1].vram_gb == 64);
}

TEST_CASE("CPU-only jobs draw a warning only where there are no nodes for them") {
  const Trace trace = typed_jobs({"1,1,1,,", "1,0,1,,"});
  Plan plan = plan_on_estate({{.gpu = "L4"}});
  CHECK(finding_in(analyse_plan_demand(trace, plan, catalog()), "cpu-only-jobs"));
  plan = plan_on_estate({{.gpu = "L4"}, {.cpus = 64}});
  const Demand demand = analyse_plan_demand(trace, plan, catalog());
  CHECK(!finding_in(demand, "cpu-only-jobs"));
  CHECK(!finding_in(demand, "recorded-gpu-assumed"));
}

TEST_CASE("the example refresh has jobs on three GPU models, with a fifth of the GPU-hours in its QoS preempt") {
  const Plan plan = example_plan(catalog(), "refresh");
  const Trace trace = load_workload(plan.workload);
  std::map<std::string, Seconds> by_qos;
  for (const Job& job : trace.jobs) by_qos[trace.labels[job.qos]] += size_of(job, true) * job.runtime;
  CHECK(by_qos["normal"] / by_qos["preempt"] == Approx(4).epsilon(0.001));
  const Demand demand = analyse_plan_demand(trace, plan, catalog());
  CHECK(must(finding_in(demand, "gpu-types-matched")).words("gpus") == GpuIds{"A100-SXM-80", "L40S", "V100-SXM2-32"});
  CHECK(std::ranges::count(demand.findings, Severity::kWarning, &Finding::severity) == 0);
}

}  // namespace rackcast::test
