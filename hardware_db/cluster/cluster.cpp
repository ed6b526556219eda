#include "hardware_db/cluster/cluster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "hardware_db/cluster/cluster_text.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

/// Returns the last date in an as-of text such as "2024-03/2025-03". An undated price sorts before every dated one.
std::string_view last_date(const Provenance& provenance) {
  const std::string_view date = split(provenance.as_of, '/').back();
  return !date.empty() && is_digit(date.front()) ? date : "";
}

bool can_hold(const Server& server, const Gpu& gpu, int gpus) {
  if (gpus > server.gpu_count.count()) return false;
  if (server.gpu) return *server.gpu == gpu.id;
  return server.for_modules != gpu.is_card;
}

/// Chooses the server for a node group. A server that is sold in exactly this configuration is preferred. Otherwise
/// PCIe cards go into the smallest host, and modules take a pro rata share of the closest server. Ties go to the most
/// recent published price. The user's own prices override all of that: a server that they priced comes first, and a GPU
/// that they priced needs a host that is sold without GPUs.
const Server* choose_server(const NodeGroupSpec& spec, const Gpu& gpu, const Catalog& catalog) {
  const int gpus = spec.gpu_slots.value_or(spec.gpus_per_node);
  const bool buys_gpus_separately = gpus > spec.gpus_per_node || gpu.price.provenance.is_users();
  const auto chosen = catalog.chosen_servers.find(node_shape(spec));
  const auto distance = [&](const Server& s) {
    const bool exact = s.gpu && s.gpu_count.count() == gpus;
    const bool quoted =
        s.price.provenance.is_users() && (s.gpu ? exact && gpus == spec.gpus_per_node : buys_gpus_separately);
    return std::tuple(!quoted, buys_gpus_separately && s.gpu,
                      chosen == catalog.chosen_servers.end() || chosen->second != s.id, !exact,
                      s.gpu.has_value() == gpu.is_card, std::abs(s.gpu_count.count() - gpus),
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

const Server& server_for(const NodeGroupSpec& spec, const Gpu& gpu, const std::string& field, const Catalog& catalog) {
  const int slots = spec.gpu_slots.value_or(spec.gpus_per_node);
  if (slots < spec.gpus_per_node)
    throw InputError(field + ".gpu_slots", "there are fewer slots than GPUs. Set it to at least gpus_per_node.");
  if (spec.fill_year && slots == spec.gpus_per_node)
    throw InputError(field + ".fill_year", "no slot is empty. Set gpu_slots above gpus_per_node, or remove fill_year.");
  const Server* server = spec.server ? &catalog.servers.at(*spec.server) : choose_server(spec, gpu, catalog);
  if (server == nullptr)
    throw InputError(field + (spec.gpu_slots ? ".gpu_slots" : ".gpus_per_node"),
                     fmt::format("no server holds {} x {}. Use 8 or fewer.", slots, spec.gpu));
  if (!can_hold(*server, gpu, slots))
    throw InputError(
        field + ".server",
        fmt::format("{} does not hold {} x {}. Leave the server out to have one chosen.", server->id, slots, spec.gpu));
  if (server->gpu && slots > spec.gpus_per_node)
    throw InputError(field + ".gpu_slots",
                     fmt::format("{} is sold with all its GPUs. Remove either server or gpu_slots.", server->id));
  return *server;
}

/// Returns the GPU with its arithmetic slowed by a power cap. Power above idle grows roughly with the cube of the clock
/// frequency. Memory bandwidth is not affected.
Gpu capped(Gpu gpu, double cap_w, const std::string& field, const Rules& rules, Cluster& cluster) {
  const double tdp = gpu.tdp_w.value();
  const double idle = rules.idle_power_share.value() * tdp;
  if (cap_w > tdp || cap_w < 0.4 * tdp) {
    throw InputError(field + ".power_cap_w",
                     fmt::format("{} can be capped from {:.0f} to {:.0f} W. Choose a cap in that range.", gpu.id,
                                 std::ceil(0.4 * tdp), tdp));
  }
  const double clock = std::pow((cap_w - idle) / std::max(1.0, tdp - idle), rules.power_cap_exponent.value());
  std::vector rates{&gpu.fp64_tflops, &gpu.fp32_tflops, &gpu.tensor_tflops, &gpu.fp8_tflops, &gpu.fp4_tflops};
  if (gpu.measured_tensor_tflops) rates.push_back(&*gpu.measured_tensor_tflops);
  for (Fact* rate : rates) *rate = {rate->low * clock, rate->high * clock, rate->provenance};
  assume(cluster.assumptions,
         {fmt::format("{} capped at {} W", gpu.id, cap_w), fmt::format("computes at {} of its speed", percent(clock)),
          rules.power_cap_exponent.provenance});
  return gpu;
}

/// Returns a node's nameplate power. A bare host's rating assumes typical cards in every slot, so the host and the
/// actual cards are counted separately.
Watts node_power(const NodeGroup& group) {
  constexpr double kHostShareOfRating = 0.35;
  const Server& server = *group.server;
  const double tdp = group.gpu->tdp_w.value();
  const double rating = server.max_power_w.value() * group.server_share;
  const double uncapped = server.gpu ? rating : kHostShareOfRating * rating + group.spec.gpus_per_node * tdp;
  return Watts(uncapped - group.spec.gpus_per_node * (tdp - group.spec.power_cap_w.value_or(tdp)));
}

NodeGroup resolve_group(const ClusterSpec& cluster_spec, std::size_t index, int year, const Catalog& catalog,
                        Cluster& cluster) {
  const NodeGroupSpec& spec = cluster_spec.nodes[index];
  const std::string field = fmt::format("nodes[{}]", index);
  const Gpu& gpu = catalog.gpus.at(spec.gpu);
  const Server& server = server_for(spec, gpu, field, catalog);
  const int gpu_slots = spec.gpu_slots.value_or(spec.gpus_per_node);
  NodeGroup group{
      spec, spec.gpus_per_node,
      std::make_shared<Gpu>(spec.power_cap_w ? capped(gpu, *spec.power_cap_w, field, catalog.rules, cluster) : gpu),
      &server};
  if (spec.fill_year && year >= *spec.fill_year) group.spec.gpus_per_node = gpu_slots;
  if (server.gpu || server.for_modules) group.server_share = gpu_slots / server.gpu_count.value();
  const auto share_of = [&](const Fact& fact) { return std::ceil(fact.value() * group.server_share); };
  const int slots = static_cast<int>(share_of(server.nic_slots));
  group.cpus = spec.cpus.value_or(static_cast<int>(share_of(server.cpus)));
  group.memory = spec.memory_gb.value_or(share_of(server.memory_gb)) * kGibibyte;
  group.nics = cluster_spec.nics_per_node.value_or(cluster.fabric->nic_per_gpu ? std::min(slots, gpu_slots) : 1);
  group.rack_units = share_of(server.rack_units);
  group.weight_kg = share_of(server.weight_kg);
  group.nameplate = node_power(group);

  const auto note = [&](const char* what, const std::string& value, const Provenance& provenance) {
    assume(cluster.assumptions, {fmt::format("{} node: {}", node_shape(spec), what), value, provenance});
  };
  if (!spec.server) note("server", server.name, server.price.provenance);
  if (!spec.cpus) note("cores", std::to_string(group.cpus), server.cpus.provenance);
  if (!spec.memory_gb) note("memory", grouped(group.memory / kGibibyte) + " GB", server.memory_gb.provenance);
  if (!cluster_spec.nics_per_node) note("NICs", std::to_string(group.nics), Provenance::rule());
  note("nameplate power", grouped(group.nameplate / kKilowatt, 1) + " kW",
       server.gpu && group.server_share == 1 ? server.max_power_w.provenance : Provenance::rule());
  if (group.nics > slots) {
    cluster.findings.push_back(
        {code::kTooManyNics,
         Severity::kWarning,
         "nics_per_node",
         {{"server", server.name}, {"slots", static_cast<double>(slots)}, {"nics", static_cast<double>(group.nics)}}});
  }
  return group;
}

Storage resolve_storage(const StorageSpec& spec, const Catalog& catalog, Cluster& cluster) {
  const StorageTier& tier = catalog.tiers.at(spec.tier);
  double units = tier.units(spec.tb);
  if (tier.role == StorageTier::Role::kLocal) units = std::max<double>(units, cluster.nodes());
  if (tier.role == StorageTier::Role::kArchive) return {spec, &tier, {}};
  const double gbs = units * tier.read_gbs.value();
  assume(cluster.assumptions,
         {fmt::format("{}, {} TB: throughput", tier.name, grouped(spec.tb)),
          fmt::format("{} GB/s, at {} GB/s per {} TB", grouped(gbs), tier.read_gbs.value(), tier.tb_per_unit.value()),
          tier.read_gbs.provenance.is_measured() ? tier.read_gbs.provenance : tier.tb_per_unit.provenance});
  return {spec, &tier, gbs * kGigabytePerSecond};
}

bool is_local(const Storage& storage) { return storage.tier->role == StorageTier::Role::kLocal; }

constexpr double kKilogramsPerUnit = 14;  // per rack unit, for equipment whose weight the catalogue lacks

void add_switches(Cluster& cluster, const NetworkPart& part, int count) {
  const double units = part.rack_units.value_or(Fact{}).value();
  cluster.support.push_back({part.name, count, units, kKilogramsPerUnit * units,
                             Watts(part.power_w.value_or(Fact{}).value()), cluster.is_owned()});
}

FabricSize add_fabric(Cluster& cluster, const Fabric& fabric, int endpoints, double oversubscription, const char* field,
                      const Catalog& catalog) {
  const NetworkPart& part = catalog.parts.at(fabric.switch_part);
  const auto size = size_fabric(endpoints, std::max(2, part.ports.value_or(Fact{}).count()), oversubscription);
  if (!size)
    throw InputError(field, fmt::format("three tiers of {} cannot join {} NICs. Use fewer NICs or a faster fabric.",
                                        part.id, grouped(endpoints)));
  add_switches(cluster, part, size->switches());
  return *size;
}

/// Adds the servers of the shared storage tiers, and returns their number.
int add_storage_servers(Cluster& cluster) {
  constexpr double kUnits = 4;
  int servers = 0;
  for (const auto& [spec, tier, throughput] : cluster.storage) {
    if (tier->role == StorageTier::Role::kLocal) continue;  // included in the nodes' rating
    const auto count = static_cast<int>(std::ceil(spec.tb / tier->tb_per_unit.value()));
    cluster.support.push_back({tier->name, count, kUnits, kKilogramsPerUnit * kUnits,
                               Watts(spec.tb * tier->watts_per_tb.value() / count), spec.owned});
    servers += count;
  }
  return servers;
}

void add_networks(const ClusterSpec& spec, int storage_servers, const Catalog& catalog, Cluster& cluster) {
  constexpr int kNodesPerLoginNode = 64;
  constexpr double kStorageOversubscription = 3;  // nodes never all read at their full rate
  const int nodes = cluster.nodes();
  cluster.management_nodes = spec.management_nodes.value_or(nodes > kNodesPerLoginNode ? 2 : 1);
  cluster.login_nodes = spec.login_nodes.value_or(groups_of(nodes, kNodesPerLoginNode));
  const int service_nodes = cluster.management_nodes + cluster.login_nodes;
  cluster.support.push_back({"Management or login node", service_nodes, 2, 2 * kKilogramsPerUnit,
                             Watts(catalog.rules.management_node_w.value()), cluster.is_owned()});

  // A storage server has two ports, and the management and login nodes need the storage too.
  const int storage_ports = storage_servers == 0 ? 0 : 2 * storage_servers + service_nodes;
  const bool shares_fabric = spec.storage_fabric == kSharedFabric;
  int endpoints = shares_fabric ? storage_ports : 0;
  for (const auto& group : cluster.groups) endpoints += group.spec.count * group.nics;
  cluster.fabric_size = add_fabric(cluster, *cluster.fabric, endpoints, cluster.oversubscription, "fabric", catalog);
  if (storage_ports > 0 && !shares_fabric) {
    const char* usual = nodes + storage_ports > 8000 ? "roce-400" : kDefaultStorageFabric;
    cluster.storage_fabric = &catalog.fabrics.at(spec.storage_fabric.value_or(usual));
    cluster.storage_fabric_size = add_fabric(cluster, *cluster.storage_fabric, nodes + storage_ports,
                                             kStorageOversubscription, "storage_fabric", catalog);
    const BytesPerSecond most =
        cluster.storage_fabric->payload_gbs.value() * kGigabytePerSecond * std::min(nodes, 2 * storage_servers);
    for (Storage& storage : cluster.storage) {
      if (is_local(storage) || storage.throughput <= most) continue;
      storage.throughput = most;
      assume(cluster.assumptions, {storage.tier->name + ": throughput limit of the storage network",
                                   grouped(most / kGigabytePerSecond) + " GB/s", Provenance::rule()});
    }
    if (!spec.storage_fabric)
      assume(cluster.assumptions,
             {"Storage network", "dedicated, " + cluster.storage_fabric->name, Provenance::rule()});
  }
  // Each server has one management port for its operating system and one for its BMC. Each switch has one.
  const NetworkPart& part = catalog.parts.at(kManagementSwitch);
  cluster.management_ports = 2 * (nodes + service_nodes + storage_servers) + cluster.fabric_size.switches() +
                             cluster.storage_fabric_size.switches();
  cluster.management_switches = groups_of(cluster.management_ports, std::max(1, part.ports.value_or(Fact{}).count()));
  add_switches(cluster, part, cluster.management_switches);

  if (!spec.fabric) assume(cluster.assumptions, {"Fabric", cluster.fabric->name, Provenance::rule()});
  if (!spec.oversubscription) assume(cluster.assumptions, {"Oversubscription", "none", Provenance::rule()});
  if (!spec.management_nodes || !spec.login_nodes)
    assume(cluster.assumptions,
           {"Management and login nodes", fmt::format("{} and {}", cluster.management_nodes, cluster.login_nodes),
            Provenance::rule()});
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
  Watts total = support_power();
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

Watts Cluster::support_power() const {
  Watts total;
  for (const Equipment& equipment : support) total += equipment.count * equipment.power;
  return total;
}

bool Cluster::is_owned() const {
  return std::ranges::all_of(groups, [](const NodeGroup& group) { return group.spec.owned; });
}

std::string node_shape(const NodeGroupSpec& spec) {
  return fmt::format(
      "{} x {}{}", spec.gpus_per_node, spec.gpu,
      spec.gpu_slots > spec.gpus_per_node ? fmt::format(" in {} slots", spec.gpu_slots.value_or(0)) : "");
}

Cluster resolve_cluster(const ClusterSpec& spec, const Catalog& catalog, int year) {
  if (spec.nodes.empty()) throw InputError("nodes", "a cluster needs nodes. Add at least one group.");
  Cluster cluster{.fabric = &catalog.fabrics.at(spec.fabric.value_or(kDefaultFabric)),
                  .oversubscription = spec.oversubscription.value_or(1)};
  int first_gpus = 0;
  for (std::size_t i = 0; i < spec.nodes.size(); ++i) {
    cluster.groups.push_back(resolve_group(spec, i, year, catalog, cluster));
    first_gpus += spec.nodes[i].count * spec.nodes[i].gpus_per_node;
  }
  for (const auto& tier : spec.storage) cluster.storage.push_back(resolve_storage(tier, catalog, cluster));
  if (cluster.storage.empty() || cluster.working_storage().throughput == BytesPerSecond{}) {
    const Fact& per_gpu = catalog.rules.scratch_tb_per_gpu;
    cluster.storage.push_back(
        resolve_storage({"local-nvme", per_gpu.value() * first_gpus, {}, cluster.is_owned()}, catalog, cluster));
    assume(cluster.assumptions,
           {"Working storage", fmt::format("{} TB of local NVMe per GPU", per_gpu.value()), per_gpu.provenance});
  }
  const int storage_servers = add_storage_servers(cluster);
  // A single node needs no switch, and is its own management and login node.
  if (cluster.nodes() > 1) add_networks(spec, storage_servers, catalog, cluster);
  std::erase_if(cluster.support, [](const Equipment& equipment) { return equipment.count == 0; });
  cluster.warnings = describe_cluster_findings(cluster.findings);
  return cluster;
}

}  // namespace rackcast
