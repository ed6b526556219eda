// Sizes what a cluster needs besides its nodes: storage servers, networks, and management and login nodes.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/cluster/assembly.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast::assembly {
namespace {

constexpr double kKilogramsPerUnit = 14;  // per rack unit, for equipment whose weight the catalogue lacks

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

class NetworkBuilder {
 public:
  NetworkBuilder(const ClusterSpec& spec, const Catalog& catalog, const Cluster* before, Cluster& cluster)
      : spec_(spec), catalog_(catalog), before_(before), cluster_(cluster), users_(cluster.fabrics.size()) {
    for (const auto* groups : {&cluster.groups, &cluster.cpu_groups}) {
      for (const NodeGroup& group : *groups) {
        FabricUsers& users = users_[group.fabric];
        users.nodes += group.spec.count;
        users.hosts += hosts_in(group);
        users.nics += group.spec.count * group.nics;
        users.is_named = users.is_named || spec.fabric || group.spec.fabric;
        hosts_ += hosts_in(group);
      }
    }
  }

  void build(int storage_servers) {
    // A single host needs no switch, and is its own management and login node.
    if (hosts_ <= 1) return;
    const int service_nodes = add_service_nodes();
    // A storage server has two ports, and the management and login nodes need the storage too.
    const int storage_ports = storage_servers == 0 ? 0 : 2 * storage_servers + service_nodes;
    const bool shares_fabric = spec_.storage_fabric == kSharedFabric;
    int switches = add_compute_fabrics(shares_fabric ? storage_ports : 0);
    // Without a compute fabric, the storage network also connects the hosts to the login node.
    if ((storage_ports > 0 && !shares_fabric) || switches == 0)
      switches += add_storage_network(hosts_ + std::max(storage_ports, service_nodes));
    if (storage_servers > 0) limit_storage(2 * storage_servers);
    // Each server has one management port for its operating system and one for its BMC. Each switch has one.
    add_management_network(2 * (hosts_ + service_nodes + storage_servers) + switches);
  }

 private:
  struct FabricUsers {
    int nodes = 0, hosts = 0, nics = 0;
    bool is_named = false;  ///< the plan names the fabric
  };

  [[nodiscard]] int kept(int Cluster::* count) const { return before_ == nullptr ? 0 : before_->*count; }
  void note(const char* name, const std::string& value) {
    assume(cluster_.assumptions, {name, value, Provenance::rule()});
  }

  void add_switches(const NetworkPart& part, int count) {
    const double units = part.rack_units.value_or(Fact{}).value();
    cluster_.support.push_back({part.name, count, units, kKilogramsPerUnit * units,
                                Watts(part.power_w.value_or(Fact{}).value()), cluster_.is_owned()});
  }

  FabricSize add_fabric(const Fabric& fabric, int endpoints, double oversubscription, const FabricSize& held,
                        const char* field) {
    const NetworkPart& part = catalog_.parts.at(fabric.switch_part);
    const auto size = grow_fabric(held, endpoints, std::max(2, part.ports.value_or(Fact{}).count()), oversubscription);
    if (!size)
      throw InputError(field, fmt::format("three tiers of {} cannot join {} NICs. Use fewer NICs or a faster fabric.",
                                          part.id, grouped(endpoints)));
    add_switches(part, size->switches());
    return *size;
  }

  int add_service_nodes() {
    constexpr int kNodesPerLoginNode = 64;
    const int nodes = cluster_.nodes() + cluster_.cpu_nodes();
    cluster_.management_nodes =
        spec_.management_nodes.value_or(std::max(kept(&Cluster::management_nodes), nodes > kNodesPerLoginNode ? 2 : 1));
    cluster_.login_nodes =
        spec_.login_nodes.value_or(std::max(kept(&Cluster::login_nodes), groups_of(nodes, kNodesPerLoginNode)));
    const int count = cluster_.management_nodes + cluster_.login_nodes;
    cluster_.support.push_back({"Management or login node", count, 2, 2 * kKilogramsPerUnit,
                                Watts(catalog_.rules.management_node_w.value()), cluster_.is_owned()});
    if (!spec_.management_nodes || !spec_.login_nodes)
      note("Management and login nodes", fmt::format("{} and {}", cluster_.management_nodes, cluster_.login_nodes));
    return count;
  }

  [[nodiscard]] ComputeFabric held_fabric(const Fabric* fabric) const {
    if (before_ == nullptr) return {};
    const auto found = std::ranges::find(before_->fabrics, fabric, &ComputeFabric::fabric);
    return found == before_->fabrics.end() ? ComputeFabric{} : *found;
  }

  /// Sizes each compute fabric, and returns the number of their switches.
  int add_compute_fabrics(int storage_ports) {
    int switches = 0;
    for (std::size_t index = 0; index < users_.size(); ++index) {
      const FabricUsers& users = users_[index];
      // A lone node talks to no other. A rack-scale system has its own links, so it gets a fabric only if one is named.
      if (users.nodes == 1 && storage_ports == 0 && (users.hosts == 1 || !users.is_named)) continue;
      ComputeFabric& fabric = cluster_.fabrics[index];
      const ComputeFabric held = held_fabric(fabric.fabric);
      fabric.reserved_ports = held.reserved_ports;
      fabric.size = add_fabric(*fabric.fabric, users.nics + storage_ports + fabric.reserved_ports,
                               fabric.oversubscription, held.size, "fabric");
      fabric.size.node_links -= fabric.reserved_ports;
      switches += fabric.size.switches();
      if (!users.is_named) note("Fabric", fabric.fabric->name);
      if (!spec_.oversubscription && fabric.oversubscription == 1) note("Oversubscription", "none");
    }
    return switches;
  }

  int add_storage_network(int endpoints) {
    constexpr double kOversubscription = 3;  // nodes never all read at their full rate
    const char* usual = endpoints > 8000 ? "roce-400" : kDefaultStorageFabric;
    const bool is_named = spec_.storage_fabric && spec_.storage_fabric != kSharedFabric;
    const Fabric& fabric = catalog_.fabrics.at(is_named ? spec_.storage_fabric.value_or(usual) : usual);
    const bool is_held = before_ != nullptr && before_->storage_fabric == &fabric;
    cluster_.storage_fabric = &fabric;
    cluster_.storage_fabric_size = add_fabric(fabric, endpoints, kOversubscription,
                                              is_held ? before_->storage_fabric_size : FabricSize{}, "storage_fabric");
    if (!is_named) note("Storage network", "dedicated, " + fabric.name);
    return cluster_.storage_fabric_size.switches();
  }

  /// Limits the shared storage to what its network carries, with one link to each host and `server_ports` to the
  /// storage. That holds on a network of its own and on the compute fabric alike.
  void limit_storage(int server_ports) {
    double to_hosts = 0;
    double fastest = 0;
    for (std::size_t index = 0; index < users_.size(); ++index) {
      const Fabric& fabric =
          cluster_.storage_fabric != nullptr ? *cluster_.storage_fabric : *cluster_.fabrics[index].fabric;
      to_hosts += users_[index].hosts * fabric.payload_gbs.value();
      fastest = std::max(fastest, fabric.payload_gbs.value());
    }
    const BytesPerSecond most = std::min(to_hosts, server_ports * fastest) * kGigabytePerSecond;
    for (Storage& storage : cluster_.storage) {
      if (is_local(storage) || storage.throughput <= most) continue;
      storage.throughput = most;
      assume(cluster_.assumptions, {storage.tier->name + ": throughput limit of the storage network",
                                    grouped(most / kGigabytePerSecond) + " GB/s", Provenance::rule()});
    }
  }

  void add_management_network(int ports) {
    const NetworkPart& part = catalog_.parts.at(kManagementSwitch);
    cluster_.management_ports = ports;
    cluster_.management_switches = std::max(kept(&Cluster::management_switches),
                                            groups_of(ports, std::max(1, part.ports.value_or(Fact{}).count())));
    add_switches(part, cluster_.management_switches);
  }

  const ClusterSpec& spec_;
  const Catalog& catalog_;
  const Cluster* before_;
  Cluster& cluster_;
  std::vector<FabricUsers> users_;  // by compute fabric
  int hosts_ = 0;
};

}  // namespace

void add_support(const ClusterSpec& spec, const Catalog& catalog, const Cluster* before, Cluster& cluster) {
  NetworkBuilder(spec, catalog, before, cluster).build(add_storage_servers(cluster));
  std::erase_if(cluster.support, [](const Equipment& equipment) { return equipment.count == 0; });
}

}  // namespace rackcast::assembly
