#include "hardware_db/cluster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

/// The last date in an as-of text such as "2024-03/2025-03". An undated price sorts before every dated one.
std::string_view last_date(const Provenance& provenance) {
  const std::string_view date = split(provenance.as_of, '/').back();
  return !date.empty() && is_digit(date.front()) ? date : "";
}

bool can_hold(const Server& server, const Gpu& gpu, int gpus) {
  if (gpus > server.gpu_count.count()) return false;
  if (server.gpu) return *server.gpu == gpu.id;
  return server.for_modules != gpu.is_card;
}

/// A server sold in just this shape is best. Cards then go in the smallest host, and modules take a share of the
/// nearest server. Among equals the most recent real price wins, since prices have moved fast.
const Server* choose_server(const Gpu& gpu, int gpus, const Catalog& catalog) {
  const auto distance = [&](const Server& s) {
    const bool exact = s.gpu && s.gpu_count.count() == gpus;
    return std::tuple(!exact, s.gpu.has_value() == gpu.is_card, std::abs(s.gpu_count.count() - gpus),
                      s.price.provenance.is_estimate());
  };
  const Server* best = nullptr;
  for (const auto& server : catalog.servers.records) {
    if (!can_hold(server, gpu, gpus)) continue;
    if (best == nullptr || distance(server) < distance(*best) ||
        (distance(server) == distance(*best) &&
         last_date(server.price.provenance) > last_date(best->price.provenance))) {
      best = &server;
    }
  }
  return best;
}

/// A bare host's rating assumes typical cards in every slot, so count the host and the real cards apart.
Watts node_power(const NodeGroup& group) {
  const Server& server = *group.server;
  if (server.gpu) return Watts(server.max_power_w.value() * group.server_share);
  constexpr double kHostShareOfRating = 0.35;
  return Watts(kHostShareOfRating * server.max_power_w.value() * group.server_share +
               group.spec.gpus_per_node * group.gpu->tdp_w.value());
}

NodeGroup resolve_group(const ClusterSpec& cluster_spec, std::size_t index, const Catalog& catalog, Cluster& cluster) {
  const NodeGroupSpec& spec = cluster_spec.nodes[index];
  const std::string field = fmt::format("nodes[{}]", index);
  NodeGroup group{.spec = spec, .gpu = &catalog.gpus.at(spec.gpu)};
  group.server =
      spec.server ? &catalog.servers.at(*spec.server) : choose_server(*group.gpu, spec.gpus_per_node, catalog);
  if (group.server == nullptr) {
    throw InputError(field + ".gpus_per_node",
                     fmt::format("no server holds {} x {}. Use 8 or fewer.", spec.gpus_per_node, spec.gpu));
  }
  const Server& server = *group.server;
  if (!can_hold(server, *group.gpu, spec.gpus_per_node)) {
    throw InputError(field + ".server",
                     fmt::format("{} does not hold {} x {}. Leave the server out to have one chosen.", server.id,
                                 spec.gpus_per_node, spec.gpu));
  }
  if (server.gpu || server.for_modules) group.server_share = spec.gpus_per_node / server.gpu_count.value();
  const auto share_of = [&](const Fact& fact) { return std::ceil(fact.value() * group.server_share); };
  const int slots = static_cast<int>(share_of(server.nic_slots));
  group.cpus = spec.cpus.value_or(static_cast<int>(share_of(server.cpus)));
  group.memory = spec.memory_gb.value_or(share_of(server.memory_gb)) * kGibibyte;
  group.nics =
      cluster_spec.nics_per_node.value_or(cluster.fabric->nic_per_gpu ? std::min(slots, spec.gpus_per_node) : 1);
  group.rack_units = share_of(server.rack_units);
  group.nameplate = node_power(group);

  const auto note = [&](const char* what, const std::string& value, const Provenance& provenance) {
    assume(cluster.assumptions,
           {fmt::format("{} x {} node: {}", spec.gpus_per_node, spec.gpu, what), value, provenance});
  };
  if (!spec.server) note("server", server.name, server.price.provenance);
  if (!spec.cpus) note("cores", std::to_string(group.cpus), server.cpus.provenance);
  if (!spec.memory_gb) note("memory", grouped(group.memory / kGibibyte) + " GB", server.memory_gb.provenance);
  if (!cluster_spec.nics_per_node) note("NICs", std::to_string(group.nics), Provenance::rule());
  note("nameplate power", grouped(group.nameplate / kKilowatt, 1) + " kW",
       server.gpu && group.server_share == 1 ? server.max_power_w.provenance : Provenance::rule());
  if (group.nics > slots) {
    cluster.warnings.push_back(fmt::format("{} has slots for {}, not {}. Check with the vendor.", server.name,
                                           counted(static_cast<std::size_t>(slots), "NIC"), group.nics));
  }
  return group;
}

Storage resolve_storage(const StorageSpec& spec, const Catalog& catalog, Cluster& cluster) {
  const StorageTier& tier = catalog.tiers.at(spec.tier);
  double units = std::max(1.0, spec.tb / tier.tb_per_unit.value());
  if (tier.role != StorageTier::Role::kScaleOut) units = std::ceil(units);
  if (tier.role == StorageTier::Role::kLocal) units = std::max<double>(units, cluster.nodes());
  if (tier.role == StorageTier::Role::kArchive) return {spec, &tier, {}};
  const double gbs = units * tier.read_gbs.value();
  assume(cluster.assumptions, {fmt::format("{}, {} TB: throughput", tier.name, grouped(spec.tb)),
                               fmt::format("{} GB/s, at {} GB/s for each {} TB", grouped(gbs), tier.read_gbs.value(),
                                           tier.tb_per_unit.value()),
                               tier.tb_per_unit.provenance});
  return {spec, &tier, gbs * kGigabytePerSecond};
}

bool is_local(const Storage& storage) { return storage.tier->role == StorageTier::Role::kLocal; }

void add_switches(Cluster& cluster, const NetworkPart& part, int count) {
  cluster.support_power += Watts(count * part.power_w.value_or(Fact{}).value());
  cluster.support_rack_units += count * part.rack_units.value_or(Fact{}).value();
}

void add_networks(Cluster& cluster, const Catalog& catalog) {
  int endpoints = 0;
  for (const auto& group : cluster.groups) endpoints += group.spec.count * group.nics;
  const NetworkPart& part = catalog.parts.at(cluster.fabric->switch_part);
  const auto size = size_fabric(endpoints, part.ports.value_or(Fact{}).count(), cluster.oversubscription);
  if (!size) {
    throw InputError("fabric", fmt::format("three tiers of {} cannot join {} NICs. Use fewer NICs or a faster fabric.",
                                           part.id, grouped(endpoints)));
  }
  cluster.fabric_size = *size;
  add_switches(cluster, part, size->switches());
  add_switches(cluster, catalog.parts.at(kManagementSwitch), management_switches(cluster, catalog));
  cluster.support_power += Watts(catalog.rules.management_node_w.value());
  cluster.support_rack_units += 2;
}

}  // namespace

int Cluster::nodes() const {
  int total = 0;
  for (const auto& group : groups) total += group.spec.count;
  return total;
}

int Cluster::gpus() const {
  int total = 0;
  for (const auto& group : groups) total += group.gpus();
  return total;
}

Watts Cluster::nameplate() const {
  Watts total = support_power;
  for (const auto& group : groups) total += group.spec.count * group.nameplate;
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

int management_switches(const Cluster& cluster, const Catalog& catalog) {
  const int ports = catalog.parts.at(kManagementSwitch).ports.value_or(Fact{}).count();
  return cluster.nodes() > 1 ? groups_of(cluster.nodes(), ports) : 0;
}

Cluster resolve_cluster(const ClusterSpec& spec, const Catalog& catalog) {
  if (spec.nodes.empty()) throw InputError("nodes", "a cluster needs nodes. Add at least one group.");
  Cluster cluster{.fabric = &catalog.fabrics.at(spec.fabric.value_or(kDefaultFabric)),
                  .oversubscription = spec.oversubscription.value_or(1)};
  for (std::size_t i = 0; i < spec.nodes.size(); ++i)
    cluster.groups.push_back(resolve_group(spec, i, catalog, cluster));
  if (cluster.nodes() > 1) {
    add_networks(cluster, catalog);
    if (!spec.fabric) assume(cluster.assumptions, {"Fabric", cluster.fabric->name, Provenance::rule()});
    if (!spec.oversubscription) assume(cluster.assumptions, {"Oversubscription", "none", Provenance::rule()});
  }

  for (const auto& tier : spec.storage) cluster.storage.push_back(resolve_storage(tier, catalog, cluster));
  if (cluster.storage.empty() || cluster.working_storage().throughput == BytesPerSecond{}) {
    const Fact& per_gpu = catalog.rules.scratch_tb_per_gpu;
    cluster.storage.push_back(resolve_storage({"local-nvme", per_gpu.value() * cluster.gpus()}, catalog, cluster));
    assume(cluster.assumptions,
           {"Working storage", fmt::format("{} TB of local NVMe for each GPU", per_gpu.value()), per_gpu.provenance});
  }
  for (const auto& storage : cluster.storage) {
    if (is_local(storage)) continue;  // inside the nodes' rating
    cluster.support_power += Watts(storage.spec.tb * storage.tier->watts_per_tb.value());
    cluster.support_rack_units += 4 * std::ceil(storage.spec.tb / storage.tier->tb_per_unit.value());
  }
  return cluster;
}

}  // namespace rackcast
