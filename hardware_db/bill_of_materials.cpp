#include "hardware_db/bill_of_materials.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

namespace rackcast {
namespace {

class BillWriter {
 public:
  BillWriter(const Cluster& cluster, const Site& site, const Catalog& catalog)
      : cluster_(cluster), site_(site), catalog_(catalog) {}

  std::vector<BillLine> write() && {
    for (const auto& group : cluster_.groups) add_nodes(group);
    if (cluster_.nodes() > 1) {
      add("Servers", "Management and login node", 1, catalog_.rules.management_node);
      add_network();
    }
    for (const auto& [spec, tier, throughput] : cluster_.storage) {
      add("Storage", tier->name + ", per TB", spec.tb,
          spec.price_per_tb ? given(*spec.price_per_tb) : tier->price_per_tb);
    }
    add_room();
    return std::move(lines_);
  }

 private:
  [[nodiscard]] Price given(double amount) const { return {{amount, amount, Provenance::from_plan()}, site_.currency}; }

  void add(const char* category, const std::string& item, double quantity, const Price& listed_price) {
    if (quantity <= 0) return;
    const Price price = catalog_.convert(listed_price, site_.currency);
    const Money unit(price.value());
    lines_.push_back({category, item, quantity, unit, unit * quantity, Money(price.low) * quantity,
                      Money(price.high) * quantity, price.provenance});
  }

  void add_nodes(const NodeGroup& group) {
    const NodeGroupSpec& spec = group.spec;
    const Server& server = *group.server;
    const std::string complete = fmt::format("Node with {} x {}", spec.gpus_per_node, spec.gpu);
    if (spec.price) {
      add("Servers", complete, spec.count, given(*spec.price));
      return;
    }
    Price price = server.price;
    if (group.server_share != 1) {
      price.low *= group.server_share;
      price.high *= group.server_share;
      price.provenance.source = fmt::format("Rackcast estimate, pro rata from {}", price.provenance.source);
      price.provenance.grade = "estimate";
    }
    add("Servers", server.gpu ? fmt::format("{} ({})", complete, server.name) : server.name, spec.count, price);
    if (!server.gpu) add("Servers", spec.gpu + " GPU", group.gpus(), group.gpu->price);
    const double extra_gb = group.memory / kGibibyte - std::ceil(server.memory_gb.value() * group.server_share);
    add("Servers", "Extra memory, per GB", extra_gb * spec.count, catalog_.rules.memory_per_gb);
  }

  void add_part(const std::string& id, double quantity) {
    const NetworkPart& part = catalog_.parts.at(id);
    add("Network", fmt::format("{} ({})", part.name, part.id), std::ceil(quantity), part.price);
  }

  void add_network() {
    constexpr double kIncludedNicGbps = 400;
    const Fabric& fabric = *cluster_.fabric;
    const FabricSize& size = cluster_.fabric_size;
    double nics = 0;
    for (const auto& group : cluster_.groups) {
      const bool usable = fabric.nic_gbps.value() <= kIncludedNicGbps;
      const double included = usable ? std::floor(group.server->included_nics.value() * group.server_share) : 0;
      nics += group.spec.count * std::max(0.0, group.nics - included);
    }
    add_part(fabric.nic_part, nics);
    add_part(fabric.switch_part, size.switches());
    std::map<std::string, double> cabling;
    for (const auto& [id, each] : fabric.node_link) cabling[id] += each * size.node_links;
    for (const auto& [id, each] : fabric.trunk_link)
      cabling[id] += each * (size.leaf_spine_links + size.spine_core_links);
    for (const auto& [id, quantity] : cabling) add_part(id, quantity);
    add_part(kManagementSwitch, management_switches(cluster_, catalog_));
  }

  void add_room() {
    const char* category = "Racks and cooling";
    if (cluster_.nodes() > 1) {  // a single node goes into a rack that is there already
      const int racks = count_racks(cluster_, site_);
      add(category, "Rack", racks, catalog_.rules.rack);
      add(category, "Power distribution unit", 2 * racks, catalog_.rules.pdu);
    }
    if (const auto& plant = site_.cooling->plant_per_kw) {
      add(category, site_.cooling->name + ", per kW", std::ceil(cluster_.nameplate() / kKilowatt), *plant);
    }
  }

  const Cluster& cluster_;
  const Site& site_;
  const Catalog& catalog_;
  std::vector<BillLine> lines_;
};

}  // namespace

std::vector<BillLine> bill_of_materials(const Cluster& cluster, const Site& site, const Catalog& catalog) {
  return BillWriter(cluster, site, catalog).write();
}

Money total(const std::vector<BillLine>& bill, Money BillLine::* column) {
  Money sum;
  for (const auto& line : bill) sum += line.*column;
  return sum;
}

}  // namespace rackcast
