// The plan keys that describe clusters: "candidates", "today" and "failures".
#include <algorithm>

#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/sections.hpp"

namespace rackcast::sections {
namespace {

constexpr const char* kFromCatalogue = "catalogue";

TableOf<NodeGroupSpec> node_group_fields() {
  TableOf<NodeGroupSpec> t;
  gpu_id(t.add("gpu", &NodeGroupSpec::gpu, "GPU")).required().help("The GPU model.");
  t.add("gpus_per_node", &NodeGroupSpec::gpus_per_node, "GPUs per node")
      .required()
      .range(1, kMaxGpusPerNode)
      .help("The number of GPUs in each node when it is bought.");
  t.add("count", &NodeGroupSpec::count, "Nodes")
      .required()
      .range(1, limit::kNodesInGroup)
      .help("The number of nodes in the group.");
  t.add("server", &NodeGroupSpec::server, "Server")
      .one_of("server", "id from `rackcast catalog show server`",
              [](const FieldScope& scope) { return choices_from_ids(catalog_in(scope).servers.ids()); })
      .by_default("best match")
      .help("The server model that holds the GPUs.");
  t.add("cpus", &NodeGroupSpec::cpus, "Cores")
      .range(1, 10'000)
      .by_default(kFromCatalogue)
      .help("The number of CPU cores per node.");
  t.add("memory_gb", &NodeGroupSpec::memory_gb, "Memory")
      .unit("GB")
      .range(1, 1e6)
      .by_default(kFromCatalogue)
      .help("The host memory per node.");
  t.add("price", &NodeGroupSpec::price, "Price per node")
      .range(0, kMaxPrice)
      .by_default(kFromCatalogue)
      .help("The price of one complete node.");
  t.add("owned", &NodeGroupSpec::owned, "Already owned")
      .help("The nodes are already owned, so only their running costs count.");
  t.add("gpu_slots", &NodeGroupSpec::gpu_slots, "GPU slots per node")
      .range(1, kMaxGpusPerNode)
      .by_default("no spare slots")
      .help("The number of GPUs that each server can hold, including empty slots.");
  t.add("fill_year", &NodeGroupSpec::fill_year, "Slots filled in year")
      .range(2, 30)
      .by_default("never")
      .help("The year at whose start the empty slots get their GPUs.");
  t.add("power_cap_w", &NodeGroupSpec::power_cap_w, "GPU power cap")
      .unit("W")
      .range(1, 1e4)
      .by_default("no cap")
      .help("The power limit of each GPU.");
  return t;
}

TableOf<StorageSpec> storage_fields() {
  TableOf<StorageSpec> t;
  tier_id(t.add("tier", &StorageSpec::tier, "Tier")).required().help("The kind of storage.");
  t.add("tb", &StorageSpec::tb, "Capacity").unit("TB").required().range(0.1, 1e7).help("The capacity of the tier.");
  t.add("price_per_tb", &StorageSpec::price_per_tb, "Price per TB")
      .range(0, 1e9)
      .by_default(kFromCatalogue)
      .help("The purchase price per TB.");
  t.add("owned", &StorageSpec::owned, "Already owned")
      .help("The storage is already owned, so only its running costs count.");
  return t;
}

FieldChoices storage_fabric_choices(const FieldScope& scope) {
  FieldChoices choices = choices_by_name(catalog_in(scope).fabrics);
  choices.push_back({kSharedFabric, "Shared with the compute fabric"});
  return choices;
}

TableOf<ClusterSpec> cluster_fields() {
  constexpr const char* kFromSize = "set by the node count";
  TableOf<ClusterSpec> t;
  t.add("nodes", &ClusterSpec::nodes, "Nodes", node_group_fields())
      .not_empty("a cluster needs nodes. Add at least one group.")
      .at_most(limit::kNodeGroups)
      .help("Groups of identical nodes.");
  fabric_id(t.add("fabric", &ClusterSpec::fabric, "Fabric"))
      .by_default(kDefaultFabric)
      .see("network.md")
      .help("The network between the nodes.");
  t.add("nics_per_node", &ClusterSpec::nics_per_node, "NICs per node")
      .range(1, kMaxGpusPerNode)
      .by_default("typical for the fabric")
      .help("The number of fabric adapters in each node.");
  t.add("oversubscription", &ClusterSpec::oversubscription, "Oversubscription")
      .range(1, 16)
      .by_default("none")
      .help("The ratio of a leaf switch's node bandwidth to its uplink bandwidth.");
  t.add("storage", &ClusterSpec::storage, "Storage", storage_fields())
      .by_default("local NVMe")
      .help("The storage tiers.");
  t.add("storage_fabric", &ClusterSpec::storage_fabric, "Storage network")
      .one_of("fabric", "id from `rackcast catalog show fabric`, or `shared`", storage_fabric_choices)
      .by_default(kDefaultStorageFabric)
      .help("The network that carries storage traffic: a separate one, or the compute fabric.");
  t.add("management_nodes", &ClusterSpec::management_nodes, "Management nodes")
      .range(0, 1000)
      .by_default(kFromSize)
      .help("The number of management nodes.");
  t.add("login_nodes", &ClusterSpec::login_nodes, "Login nodes")
      .range(0, 1000)
      .by_default(kFromSize)
      .help("The number of login nodes.");
  return t;
}

TableOf<BurstRule> burst_fields() {
  TableOf<BurstRule> t;
  t.add("after_wait_hours", &BurstRule::after_wait_hours, "Burst after waiting")
      .unit("h")
      .required()
      .range(0, 1e5)
      .help("The queue wait after which a job goes to the cloud.");
  t.add("monthly_cap", &BurstRule::monthly_cap, "Monthly spending cap")
      .range(0, kMaxPrice)
      .by_default("no cap")
      .help("The most that may be spent on instances per month.");
  t.add("accounts", &BurstRule::accounts, "Allowed accounts")
      .by_default("all")
      .help("The accounts whose jobs may go to the cloud.");
  return t;
}

TableOf<GpuSharing> gpu_sharing_fields() {
  TableOf<GpuSharing> t;
  t.add("slices", &GpuSharing::slices, "Slices per GPU")
      .range(2, 8)
      .always_written()
      .help("The most slices into which one GPU is divided.");
  job_class_id(t.add("classes", &GpuSharing::classes, "Job classes"))
      .by_default("none")
      .help("The classes whose one-GPU jobs also run on slices.");
  return t;
}

/// Names a candidate that has no name, and refuses one that has a duplicate name or cannot be built.
void finish_candidate(const JsonField& json, const FieldScope& scope) {
  const std::vector<Candidate>& so_far = scope.get<Plan>().candidates;
  auto& candidate = scope.get<Candidate>();
  if (!json.find("name")) candidate.name = fmt::format("Candidate {}", so_far.size());
  if (trimmed(candidate.name).empty()) json.at("name").fail("the name is empty. Give the candidate a name.");
  try {
    [[maybe_unused]] const Cluster buildable = resolve_cluster(candidate.cluster, catalog_in(scope));
  } catch (const InputError& error) {
    throw InputError(json.place() + '.' + error.what());
  }
  if (std::ranges::count(so_far, candidate.name, &Candidate::name) > 1)
    json.fail(fmt::format("another candidate is named {} too. Give each its own name.", in_quotes(candidate.name)));
}

}  // namespace

TableOf<Candidate> candidate_fields() {
  TableOf<Candidate> t;
  t.add("name", &Candidate::name, "Name")
      .always_written()
      .by_default("Candidate 1, 2, and so on")
      .help("The candidate's name, which must be unique in the plan.");
  t.include(&Candidate::cluster, cluster_fields());
  t.add("burst", &Candidate::burst, "Cloud bursting", burst_fields())
      .by_default("off")
      .see("money.md")
      .help("Sends jobs to the cloud if they wait too long or can never fit.");
  t.add("gpu_sharing", &Candidate::gpu_sharing, "GPU sharing", gpu_sharing_fields())
      .by_default("off")
      .help("Divides GPUs into slices for jobs that requested part of a GPU.");
  t.finish = finish_candidate;
  return t;
}

TableOf<UniformMachine> machine_fields() {
  constexpr const char* kUnlimited = "no limit";
  TableOf<UniformMachine> t;
  t.add("nodes", &UniformMachine::nodes, "Number of nodes")
      .required()
      .range(1, 1e6)
      .help("The number of nodes in the cluster.");
  t.add("cpus_per_node", &UniformMachine::cpus_per_node, "Cores per node")
      .range(1, 1e7)
      .by_default(kUnlimited)
      .help("The number of CPU cores in each node.");
  t.add("gpus_per_node", &UniformMachine::gpus_per_node, "GPUs per node")
      .range(1, 1e6)
      .by_default(kUnlimited)
      .help("The number of GPUs in each node.");
  t.add("memory_gb_per_node", &UniformMachine::memory_gb_per_node, "Memory per node")
      .unit("GB")
      .range(0.001, 1e9)
      .by_default(kUnlimited)
      .help("The host memory of each node.");
  return t;
}

TableOf<FailureSpec> failure_fields() {
  TableOf<FailureSpec> t;
  t.add("per_1000_node_days", &FailureSpec::per_1000_node_days, "Rate per 1,000 node-days")
      .range(0, 1000)
      .by_default(rule_default<&Rules::failures_per_1000_node_days>)
      .help("The mean number of node failures per 1,000 node-days.");
  t.add("restart_minutes", &FailureSpec::restart_minutes, "Restart time")
      .unit("min")
      .range(0, 10'000)
      .always_written()
      .help("The time that a job needs to restart after a failure.");
  random_seed(t.add("seed", &FailureSpec::seed, "Random seed")).help("The same seed always gives the same failures.");
  return t;
}

}  // namespace rackcast::sections
