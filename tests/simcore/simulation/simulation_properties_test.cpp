// Properties that hold for every plan, checked on random ones.
#include "simcore/planning/simulation/services.hpp"
#include "tests/simcore/simulation/fleets.hpp"
#include "workloads/synthesis/random.hpp"

namespace rackcast::test {
namespace {

/// A random mixed fleet and a trace for it, which may leave it idle or overload it.
struct RandomSite {
  explicit RandomSite(int seed) : random(static_cast<std::uint64_t>(seed)) {
    std::vector<NodeGroupSpec> nodes;
    for (int groups = pick({1, 2, 3}); groups > 0; --groups) {
      NodeGroupSpec& group =
          nodes.emplace_back(gpu_nodes(pick({2, 3, 5}), pick({"H100-SXM", "A100-SXM-80", "H200-NVL"})));
      group.gpus_per_node = pick({4, 8});
      group.owned = pick({false, true});
      if (pick({false, true})) group.nics = 1;
      if (pick({false, true})) group.partitions = {pick({"a", "b"})};
    }
    if (pick({false, true})) nodes.push_back(cpu_only_nodes(2, 64));
    plan = year_on(nodes);
    plan.scheduler.policy = pick({PolicyKind::kEasy, PolicyKind::kBackfill, PolicyKind::kFifo});
    plan.targets = {{.wait_hours = 4}};
    // No class fits a 16 GB GPU, and none can be divided.
    const double read_mbs = pick({5.0, 400.0, 1500.0});
    plan.workload.classes = {{"reader", "vision-training", {{"vram_gb", 30}, {"read_mbs", read_mbs}}, false},
                             {"trainer", "llm-training", {}, false}};
    ClusterSpec& hardware = plan.candidates[0].cluster;
    hardware.fabric = pick({"ib-ndr-400", "roce-100", "tcp-25"});
    hardware.storage = {{pick({"nfs-nvme", "parallel-flash", "local-nvme"}), pick({20.0, 200.0})}};
    if (pick({false, false, true})) hardware.storage.clear();
    if (pick({false, true})) hardware.storage_fabric = "tcp-10";
    if (pick({false, false, true})) plan.candidates[0].burst = {2};

    std::string text = "submit_h,runtime_h,gpus,cpus,class,partition\n";
    const double gap_hours = pick({0.2, 0.6, 2.0});
    for (int job = 0; job < 300; ++job) {
      const double submit = (job + random.uniform()) * gap_hours;
      const double hours = 0.2 + 6 * random.uniform();
      const int gpus = pick({1, 1, 2, 4, 5, 8, 16, 0});
      const char* job_class = pick({"reader", "trainer"});
      text +=
          fmt::format("{},{},{},{},{},{}\n", submit, hours, gpus, 4 * std::max(2, gpus), job_class, pick({"a", "b"}));
    }
    trace = trace_of(text);
  }

  template <typename Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[random.below(values.size())];
  }
  /// Adds a copy of the first candidate, and returns its hardware.
  ClusterSpec& add_variant() {
    Candidate variant = plan.candidates.front();
    variant.name = std::to_string(plan.candidates.size());
    plan.candidates.push_back(std::move(variant));
    return plan.candidates.back().cluster;
  }

  Random random;
  Plan plan;
  Trace trace;
};

}  // namespace

TEST_CASE("nodes that can run nothing never lower the cost, the excess or the waits") {
  const int seed = GENERATE(range(1, 31));
  CAPTURE(seed);
  RandomSite site(seed);
  // CPU-only jobs could use the cores of any node.
  site.trace.skip_jobs("no GPU", [](const Job& job) { return size_of(job, true) == 0; });
  NodeGroupSpec useless = gpu_nodes(site.pick({1, 6}), "T4");
  useless.gpus_per_node = site.pick({1, 8});
  const bool is_owned = useless.owned = site.pick({false, true});
  std::vector<NodeGroupSpec>& nodes = site.add_variant().nodes;
  nodes.insert(nodes.begin() + static_cast<std::ptrdiff_t>(site.random.below(nodes.size() + 1)), useless);
  useless = site.plan.candidates[0].cluster.nodes[0];
  useless.cpus = 1;
  site.add_variant().nodes.push_back(useless);
  site.add_variant().nodes.push_back(cpu_only_nodes(8, 16));

  const std::vector<CandidateResult> results = compared(site.plan, site.trace).candidates;
  const CandidateResult& bare = results.front();
  REQUIRE_FALSE(bare.error);
  for (const CandidateResult& padded : std::span(results).subspan(1)) {
    CAPTURE(padded.name);
    CHECK(padded.tco - padded.capex > bare.tco - bare.capex);
    // A node that is already owned comes with a rack and switch ports, which a purchase may reuse.
    if (!is_owned || &padded != &results[1]) CHECK(padded.tco > bare.tco);
    CHECK(padded.overloaded == bare.overloaded);
    CHECK(padded.excess_share >= bare.excess_share - 1e-9);
    CHECK(padded.capacity_reference_gpu_hours <= bare.capacity_reference_gpu_hours * (1 + 1e-9));
    CHECK(must(padded.wait_s).mean >= must(bare.wait_s).mean * (1 - 1e-9));
  }
}

TEST_CASE("splitting a node group changes nothing, wherever its parts are listed") {
  const int seed = GENERATE(range(101, 131));
  CAPTURE(seed);
  RandomSite site(seed);
  if (site.pick({false, true})) site.plan.services = {{.name = "chat", .model = "llama-3-70b", .users = 20}};
  if (site.pick({false, true})) site.plan.failures = {50};
  std::vector<NodeGroupSpec>& nodes = site.add_variant().nodes;
  for (std::size_t group = nodes.size(); group-- > 0;) {
    NodeGroupSpec part = nodes[group];
    part.count = 1 + static_cast<int>(site.random.below(static_cast<std::size_t>(part.count - 1)));
    nodes[group].count -= part.count;
    nodes.push_back(part);
  }
  site.random.shuffle(nodes);

  const Comparison result = compared(site.plan, site.trace);
  const CandidateResult& whole = result.candidates[0];
  const CandidateResult& parts = result.candidates[1];
  REQUIRE_FALSE(whole.error);
  const auto replayed = [](Simulated figures) {
    for (ServiceResult& service : figures.services) price_service(service, Money{}, 1);
    return to_json_text(figures);
  };
  CHECK(replayed(parts) == replayed(whole));
  CHECK(parts.energy_kwh == Approx(whole.energy_kwh));
  CHECK(parts.tco.amount() == Approx(whole.tco.amount()));
}

TEST_CASE("storage on the compute fabric is never faster than on a second network of the same kind") {
  // Slowing one job moves others to other GPUs or to the cloud, which can save hours by chance. Hours are therefore
  // compared for each site with jobs that never meet, and over all sites with jobs that do.
  double extra_hours = 0;
  for (int seed = 201; seed < 221; ++seed) {
    CAPTURE(seed);
    RandomSite site(seed);
    ClusterSpec& dedicated = site.plan.candidates[0].cluster;
    dedicated.fabric = dedicated.storage_fabric = site.pick({"tcp-10", "tcp-25", "roce-100", "ib-ndr-400"});
    dedicated.storage = {{site.pick({"nfs-nvme", "parallel-flash"}), site.pick({50.0, 1000.0})}};
    site.add_variant().storage_fabric = kSharedFabric;
    const auto busy = compared(site.plan, site.trace).candidates;
    REQUIRE(busy[0].busy_gpu_hours > 0);
    CHECK(busy[1].capacity_reference_gpu_hours <= busy[0].capacity_reference_gpu_hours * (1 + 1e-9));
    extra_hours += busy[1].busy_gpu_hours - busy[0].busy_gpu_hours;

    for (int day = 0; Job & job : site.trace.jobs) {
      job.submit = job.eligible = day++ * kDay;
      job.runtime = job.runtime / 100;
    }
    const auto apart = compared(site.plan, site.trace).candidates;
    REQUIRE(apart[0].busy_gpu_hours > 0);
    CHECK(apart[1].busy_gpu_hours >= apart[0].busy_gpu_hours * (1 - 1e-9));
  }
  CHECK(extra_hours > 0);
}

}  // namespace rackcast::test
