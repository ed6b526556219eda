#include "hardware_db/cluster/cluster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "hardware_db/cluster/assembly.hpp"
#include "hardware_db/cluster/cluster_text.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

using assembly::is_local;

/// Sets the throughput of each tier. Storage of one tier that was bought at different times forms one file system.
void set_throughputs(Cluster& cluster) {
  for (Storage& storage : cluster.storage) {
    const StorageTier& tier = *storage.tier;
    if (tier.role == StorageTier::Role::kArchive) continue;
    const double tb = cluster.capacity_tb(tier);
    const double units = std::max<double>(tier.units(tb), is_local(storage) ? cluster.nodes() : 0);
    const double gbs = units * tier.read_gbs.value();
    storage.throughput = gbs * kGigabytePerSecond;
    assume(cluster.assumptions,
           {fmt::format("{}, {} TB: throughput", tier.name, grouped(tb)),
            fmt::format("{} GB/s, at {} GB/s per {} TB", grouped(gbs), tier.read_gbs.value(), tier.tb_per_unit.value()),
            tier.read_gbs.provenance.is_measured() ? tier.read_gbs.provenance : tier.tb_per_unit.provenance});
  }
}

/// Gives the nodes local drives if the plan lists no storage that jobs can work on.
void add_default_storage(const Catalog& catalog, Cluster& cluster) {
  const auto serves_jobs = [](const Storage& storage) {
    return storage.tier->role != StorageTier::Role::kArchive && storage.tier->read_gbs.value() > 0;
  };
  if (std::ranges::any_of(cluster.storage, serves_jobs)) return;
  int first_gpus = 0;
  for (const NodeGroup& group : cluster.groups) first_gpus += group.spec.count * group.first_gpus_per_node;
  const Fact& per_gpu = catalog.rules.scratch_tb_per_gpu;
  const StorageSpec scratch{"local-nvme", per_gpu.value() * first_gpus, {}, cluster.is_owned()};
  cluster.storage.push_back({scratch, &catalog.tiers.at(scratch.tier)});
  cluster.has_default_storage = true;
  assume(cluster.assumptions,
         {"Working storage", fmt::format("{} TB of local NVMe per GPU", per_gpu.value()), per_gpu.provenance});
}

int count_nodes(const std::vector<NodeGroup>& groups) {
  int total = 0;
  for (const auto& group : groups) total += group.spec.count;
  return total;
}

}  // namespace

Cluster assembly::build_cluster(const ClusterSpec& spec, const Selection& selection, const Catalog& catalog,
                                const Cluster* before) {
  Cluster cluster{.fabric = &catalog.fabrics.at(spec.fabric.value_or(kDefaultFabric)),
                  .oversubscription = spec.oversubscription.value_or(1)};
  for (std::size_t index = 0; index < spec.nodes.size(); ++index) {
    if (selection.nodes[index]) add_group(spec, index, selection.year, catalog, cluster);
  }
  for (std::size_t index = 0; index < spec.storage.size(); ++index) {
    if (selection.storage[index])
      cluster.storage.push_back({spec.storage[index], &catalog.tiers.at(spec.storage[index].tier)});
  }
  add_default_storage(catalog, cluster);
  set_throughputs(cluster);
  add_support(spec, catalog, before, cluster);
  if (!cluster.fabrics.empty()) {
    cluster.fabric = cluster.fabrics.front().fabric;
    cluster.fabric_size = cluster.fabrics.front().size;
    cluster.oversubscription = cluster.fabrics.front().oversubscription;
  }
  cluster.warnings = describe_cluster_findings(cluster.findings);
  return cluster;
}

int Cluster::nodes() const { return count_nodes(groups); }
int Cluster::cpu_nodes() const { return count_nodes(cpu_groups); }

int Cluster::gpus() const {
  int total = 0;
  for (const auto& group : groups) total += group.gpus();
  return total;
}

Watts Cluster::nameplate() const {
  Watts total = support_power() + power_correction;
  for (const auto& group : groups) total += group.spec.count * group.nameplate;
  for (const auto& group : cpu_groups) total += group.spec.count * group.nameplate;
  return total;
}

const Storage& Cluster::working_storage() const {
  return *std::ranges::max_element(storage, {}, [](const Storage& s) {
    return std::tuple(s.tier->role != StorageTier::Role::kArchive, !is_local(s), s.throughput);
  });
}

const Storage* Cluster::cache() const {
  const auto local = std::ranges::find_if(storage, is_local);
  return local == storage.end() || is_local(working_storage()) ? nullptr : &*local;
}

double Cluster::capacity_tb(const StorageTier& tier) const {
  double tb = 0;
  for (const Storage& part : storage) tb += part.tier == &tier ? part.spec.tb : 0;
  return tb;
}

Watts Cluster::support_power() const {
  Watts total;
  for (const Equipment& equipment : support) total += equipment.count * equipment.power;
  return total;
}

bool Cluster::is_owned() const {
  const auto owned = [](const NodeGroup& group) { return group.spec.owned; };
  return std::ranges::all_of(groups, owned) && std::ranges::all_of(cpu_groups, owned);
}

std::string node_shape(const NodeGroupSpec& spec) {
  if (!spec.has_gpus()) return "CPU-only";
  return fmt::format(
      "{} x {}{}", spec.gpus_per_node, spec.gpu,
      spec.gpu_slots > spec.gpus_per_node ? fmt::format(" in {} slots", spec.gpu_slots.value_or(0)) : "");
}

Cluster resolve_cluster(const ClusterSpec& spec, const Catalog& catalog, int year) {
  if (spec.nodes.empty()) throw InputError("nodes", "a cluster needs nodes. Add at least one group.");
  const auto in_service = [year](const auto& item) {
    return item.buy_year.value_or(year) <= year && year < item.retire_year.value_or(year + 1);
  };
  assembly::Selection selection{.year = year};
  for (const NodeGroupSpec& group : spec.nodes) selection.nodes.push_back(in_service(group));
  for (const StorageSpec& storage : spec.storage) selection.storage.push_back(in_service(storage));
  return assembly::build_cluster(spec, selection, catalog, nullptr);
}

std::vector<ComputeFabric> compute_fabrics(const Cluster& cluster) {
  std::vector<ComputeFabric> fabrics = cluster.fabrics;
  if (fabrics.empty()) fabrics.emplace_back();
  fabrics.front() = {cluster.fabric, cluster.fabric_size, cluster.oversubscription, fabrics.front().reserved_ports};
  return fabrics;
}

ClusterSpec undated(ClusterSpec spec) {
  for (NodeGroupSpec& group : spec.nodes) group.buy_year = group.retire_year = std::nullopt;
  for (StorageSpec& storage : spec.storage) storage.buy_year = storage.retire_year = std::nullopt;
  return spec;
}

}  // namespace rackcast
