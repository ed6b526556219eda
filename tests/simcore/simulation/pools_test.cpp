#include "tests/simcore/simulation/fleets.hpp"

namespace rackcast::test {

TEST_CASE("a job spans nodes that differ in owner, server, cores, memory or partitions") {
  NodeGroupSpec other = gpu_nodes(2);
  SECTION("owner") { other.owned = true; }
  SECTION("server") { other.server = "dgx-h100"; }
  SECTION("cores and memory") { std::tie(other.cpus, other.memory_gb) = std::pair(48, 700); }
  SECTION("partitions") { other.partitions = {"old"}; }
  const CandidateResult result =
      only(year_on({gpu_nodes(2), gpu_nodes(1, "L40S"), other}, "llm-training"), steady(2, 32, 1, 24));
  CHECK(result.jobs_unrunnable == 0);
  CHECK(result.busy_gpu_hours == Approx(64));
}

TEST_CASE("a job does not span GPU models, power caps, node sizes or fabrics") {
  NodeGroupSpec other = gpu_nodes(2);
  SECTION("model") { other.gpu = "H200-SXM"; }
  SECTION("power cap") { other.power_cap_w = 500; }
  SECTION("GPUs per node") { std::tie(other.gpus_per_node, other.count) = std::pair(4, 4); }
  SECTION("fabric") { other.fabric = "roce-100"; }
  CHECK(only(year_on({gpu_nodes(2), other}), steady(2, 32, 1, 24)).jobs_unrunnable == 2);
}

TEST_CASE("the slowest NICs among a job's nodes set its pace") {
  NodeGroupSpec slow = gpu_nodes(2);
  slow.nics = 1;
  const auto hours = [](std::vector<NodeGroupSpec> nodes, int gpus) {
    return only(year_on(std::move(nodes), "llm-training"), steady(2, gpus, 1, 24)).busy_gpu_hours;
  };
  CHECK(hours({slow, gpu_nodes(2)}, 16) == Approx(32));  // it fits the fast nodes
  CHECK(hours({slow, gpu_nodes(2)}, 32) == Approx(hours({slow, slow}, 32)));
  CHECK(hours({slow, slow}, 32) > 64 * 1.01);
}

TEST_CASE("a job that needs much memory takes the nodes of its pool that have it") {
  NodeGroupSpec small = gpu_nodes(3);
  small.memory_gb = 256;
  const Trace trace = trace_of("submit_h,runtime_h,gpus,memory_mib\n" + rows(2, 0, "1,1,1500000"));
  CHECK(longest_wait_h(only(year_on({small, gpu_nodes(1)}), trace)) == Approx(1));
}

TEST_CASE("a service's replica spans two groups of equal nodes, and spares the node that jobs depend on") {
  Plan plan = year_on({gpu_nodes(1), gpu_nodes(1, "L4"), gpu_nodes(1)});
  plan.services = {{.name = "chat", .model = "llama-3-405b", .max_ttft_ms = 20'000, .max_tpot_ms = 500}};
  CHECK(only(plan, steady(2, 1, 1, 24)).services.at(0).gpus == 16);  // 810 GB of weights need more than 8 x 80 GB

  NodeGroupSpec few_cores = gpu_nodes(1);
  few_cores.cpus = 16;
  few_cores.memory_gb = 4096;
  plan = year_on({few_cores, gpu_nodes(1)});
  plan.services = {{.name = "chat", .model = "llama-3-8b"}};
  const Trace trace = trace_of("submit_h,runtime_h,gpus,cpus\n" + rows(2, 24, "1,8,64"));
  const CandidateResult result = only(plan, trace);
  CHECK(result.services.at(0).gpus == 1);
  CHECK(result.jobs_unrunnable == 0);
}

TEST_CASE("local drives of one tier cache together, however they are listed") {
  const auto hours = [](std::vector<StorageSpec> drives) {
    Plan plan = year_on({gpu_nodes(8)});
    plan.workload.classes = {{"interactive", {}, {{"read_mbs", 125}, {"dataset_tb", 2}, {"dataset_passes", 2}}}};
    drives.push_back({"nfs-hdd", 100});
    plan.candidates[0].cluster.storage = drives;
    return only(plan, steady(64, 1, 1, 0)).busy_gpu_hours;
  };
  // 64 jobs ask 8 GB/s of a server that gives 2. With 2 TB in each node, the second pass is local.
  CHECK(hours({{"local-nvme", 8}, {"local-nvme", 8}}) == Approx(64 * 4 * 0.5));
}

TEST_CASE("CPU-only jobs run on CPU-only nodes, and add power there") {
  const std::string header = "submit_h,runtime_h,gpus,cpus,partition\n100,1,1,1,\n";
  const Trace trace = trace_of(header + rows(3, 0, "10,0,32,batch"));
  NodeGroupSpec cpus = cpu_only_nodes(1, 32);
  cpus.power_w = 1000;
  const CandidateResult apart = only(year_on({gpu_nodes(1), cpus}), trace);
  const CandidateResult together = only(year_on({gpu_nodes(1)}), trace);
  CHECK(longest_wait_h(apart) == Approx(20));
  CHECK(longest_wait_h(together) == 0);
  // The node idles at 18% of 1 kW and works at 76%, for 30 of 100 hours.
  CHECK(apart.busy_it_kw - together.busy_it_kw == Approx(0.58 * 0.3));

  SECTION("unless none can take them") {
    const CandidateResult result = only(year_on({gpu_nodes(1), cpu_only_nodes(4, 16)}), trace);
    CHECK(std::pair(result.jobs_unrunnable, longest_wait_h(result)) == std::pair(std::size_t{0}, 0.0));
  }
  SECTION("or their partition has GPU nodes, which they then use second") {
    const CandidateResult result = only(year_on({gpu_nodes(1, "H100-SXM", {"batch"}), cpus}), trace);
    CHECK(longest_wait_h(result) == 0);
    CHECK(result.busy_it_kw - together.busy_it_kw == Approx(0.58 * 0.1));
  }
}

TEST_CASE("nodes that list partitions take only their jobs, and other nodes take all") {
  const auto wait = [](std::vector<NodeGroupSpec> nodes, const std::string& partition, int gpus = 8) {
    const Trace trace =
        trace_of("submit_h,runtime_h,gpus,partition\n" + rows(6, 0, fmt::format("1,{},{}", gpus, partition)));
    const CandidateResult result = only(year_on(std::move(nodes)), trace);
    CHECK(result.jobs_unrunnable == 0);
    return longest_wait_h(result);
  };
  const NodeGroupSpec a = gpu_nodes(1, "H100-SXM", {"a"});
  const NodeGroupSpec b = gpu_nodes(2, "H100-SXM", {"b", "long"});
  CHECK(wait({a, b}, "a") == Approx(5));
  CHECK(wait({a, b}, "long") == Approx(2));
  CHECK(wait({a, b, gpu_nodes(1)}, "a") == Approx(2));
  CHECK(wait({a, b}, "") == Approx(1));
  CHECK(wait({a, b}, "retired") == Approx(1));
  CHECK(wait({a, b}, "a", 24) == Approx(5));  // too large for its own node, so it may use all three
}

TEST_CASE("jobs that are tied to a GPU model move on when its nodes retire") {
  NodeGroupSpec old = gpu_nodes(1, "A100-SXM-80");
  old.owned = true;
  old.retire_year = 2;
  Plan plan = year_on({old, gpu_nodes(2)});
  plan.years = 2;
  plan.workload.recorded_on.by_type = {{"a100", "H100-SXM"}};  // so that they take longer on the old nodes
  SECTION("by their partition") { plan.scheduler.config.partitions = {{.name = "old", .gpus = {"A100-SXM-80"}}}; }
  SECTION("by their type") { plan.scheduler.keep_gpu_types = true; }
  const std::string header = "submit_h,runtime_h,gpus,partition,gpu_type\n1000,1,8,old,a100\n";
  const CandidateResult result = only(plan, trace_of(header + rows(2, 0, "1,8,old,a100")));
  CHECK(must(result.by_year.at(0).wait_s).max > 3600);
  CHECK(must(result.by_year.at(1).wait_s).max == 0);
  CHECK(result.by_year.at(1).jobs_unrunnable == 0);
}

TEST_CASE("a job keeps a GPU type whose model only the plan states") {
  Plan plan = year_on({gpu_nodes(1, "A100-SXM-80"), gpu_nodes(1)}, "fp64-simulation");
  plan.workload.recorded_on.by_type = {{"old", "A100-SXM-80"}};
  const Trace trace = trace_of("submit_h,runtime_h,gpus,gpu_type\n" + rows(2, 24, "1,1,old"));
  CHECK(only(plan, trace).busy_gpu_hours < 1);
  plan.scheduler.keep_gpu_types = true;
  CHECK(only(plan, trace).busy_gpu_hours == Approx(2));
}

TEST_CASE("capacity is counted in the reference GPU, whichever GPU the jobs ran on") {
  Plan plan = year_on({gpu_nodes(2)}, "fp64-simulation");
  plan.workload.recorded_on.by_type = {{"old", "A100-SXM-80"}};
  const Trace trace = trace_of("submit_h,runtime_h,gpus,gpu_type\n" + rows(5, 24, "1,1,old") + rows(5, 24, "1,1,"));
  CHECK(only(plan, trace).capacity_reference_gpu_hours == Approx(16 * 8760));
}

TEST_CASE("a partition's GPUs that a fleet never has leave its jobs unable to run") {
  Plan plan = year_on({gpu_nodes(1)});
  plan.scheduler.config.partitions = {{.name = "old", .gpus = {"A100-SXM-80"}}};
  const CandidateResult result = only(plan, trace_of("submit_h,runtime_h,gpus,partition\n0,1,1,old\n9,1,1,new\n"));
  CHECK(result.unrunnable.at("is in a partition that has none of these GPUs") == 1);
}

TEST_CASE("a job prefers one GPU that holds it to two faster ones that take more GPU time") {
  const auto hours = [](std::vector<NodeGroupSpec> nodes) {
    Plan plan = year_on(std::move(nodes), "llm-training");
    plan.workload.classes = {{"llm-training", {}, {{"all_reduce_gb", 0}}}};
    return only(plan, steady(2, 1, 1, 24)).busy_gpu_hours;
  };
  const double on_one = hours({gpu_nodes(1, "A100-PCIe-80")});
  const double on_two = hours({gpu_nodes(1, "L40S")});
  REQUIRE((on_two / 2 < on_one && on_one < on_two));
  CHECK(hours({gpu_nodes(1, "L40S"), gpu_nodes(1, "A100-PCIe-80")}) == Approx(on_one));
}

TEST_CASE("among equally fast nodes, a small job leaves the larger one free") {
  NodeGroupSpec half = gpu_nodes(1);
  half.gpus_per_node = 4;
  CHECK(longest_wait_h(only(year_on({gpu_nodes(1), half}), trace_of("submit_h,runtime_h,gpus\n0,9,1\n1,1,8\n"))) == 0);
}

}  // namespace rackcast::test
