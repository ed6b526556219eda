#include "hardware_db/cluster/bill_of_materials.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "hardware_db/cluster/racks.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

class BillWriter {
 public:
  BillWriter(const Cluster& cluster, const Site& site, const Catalog& catalog)
      : cluster_(cluster), site_(site), catalog_(catalog) {}

  std::vector<BillLine> first_purchase() && {
    for (const auto& group : cluster_.groups) add_nodes(group);
    owned_ = cluster_.is_owned();
    add(kServersCategory, "Management node", cluster_.management_nodes, catalog_.rules.management_node);
    add(kServersCategory, "Login node", cluster_.login_nodes, catalog_.rules.management_node);
    if (cluster_.nodes() > 1) add_networks();
    for (const auto& [spec, tier, throughput] : cluster_.storage) {
      owned_ = spec.owned;
      add(kStorageCategory, tier->name + ", per TB", spec.tb,
          spec.price_per_tb ? given(*spec.price_per_tb) : tier->price_per_tb);
    }
    owned_ = cluster_.is_owned();
    add_room();
    return std::move(lines_);
  }

  std::vector<BillLine> slots(int year) && {
    for (const NodeGroup& group : cluster_.groups) {
      const NodeGroupSpec& spec = group.spec;
      if (spec.fill_year != year) continue;
      add(kLaterGpusCategory, fmt::format("{} GPU, in year {}", spec.gpu, year),
          spec.count * (spec.gpu_slots.value_or(0) - group.first_gpus_per_node), group.gpu->price);
    }
    return std::move(lines_);
  }

 private:
  [[nodiscard]] Price given(double amount) const { return {{amount, amount, Provenance::from_plan()}, site_.currency}; }

  void add(const char* category, const std::string& item, double quantity, const Price& listed_price) {
    if (quantity <= 0) return;
    const Price price = catalog_.convert(listed_price, site_.currency);
    const Money unit(price.value());
    if (owned_) {
      lines_.push_back({category, item + " (owned)", quantity, {}, {}, {}, {}, price.provenance, unit * quantity});
    } else {
      lines_.push_back({category, item, quantity, unit, unit * quantity, Money(price.low) * quantity,
                        Money(price.high) * quantity, price.provenance});
    }
  }

  void add_nodes(const NodeGroup& group) {
    const NodeGroupSpec& spec = group.spec;
    const Server& server = *group.server;
    owned_ = spec.owned;
    const auto node = [&](double cores, double gb) { return fmt::format("{} cores, {} GB", cores, grouped(gb)); };
    const std::string complete = fmt::format("Node with {} x {}", group.first_gpus_per_node, spec.gpu);
    if (spec.price) {
      add(kServersCategory, fmt::format("{}, {}", complete, node(group.cpus, group.memory / kGibibyte)), spec.count,
          given(*spec.price));
      return;
    }
    Price price = server.price;
    if (group.server_share != 1) {
      price.low *= group.server_share;
      price.high *= group.server_share;
      price.provenance.source = fmt::format("Rackcast estimate, pro rata from {}", price.provenance.source);
      price.provenance.grade = "estimate";
    }
    const double cores = std::ceil(server.cpus.value() * group.server_share);
    const double gb = std::ceil(server.included_memory_gb.value() * group.server_share);
    add(kServersCategory,
        fmt::format("{}, {}", server.gpu ? fmt::format("{} ({})", complete, server.name) : server.name,
                    node(cores, gb)),
        spec.count, price);
    if (!server.gpu) add(kServersCategory, spec.gpu + " GPU", spec.count * group.first_gpus_per_node, group.gpu->price);
    add(kServersCategory, "Extra cores, each", (group.cpus - cores) * spec.count, catalog_.rules.cpu_per_core);
    add(kServersCategory, "Extra memory, per GB", (group.memory / kGibibyte - gb) * spec.count,
        catalog_.rules.memory_per_gb);
  }

  void add_part(const char* network, const std::string& id, double quantity) {
    const NetworkPart& part = catalog_.parts.at(id);
    add(kNetworkCategory, fmt::format("{}: {} ({})", network, part.name, part.id), std::ceil(quantity), part.price);
  }

  void add_fabric(const char* network, const Fabric& fabric, const FabricSize& size, double nics) {
    add_part(network, fabric.nic_part, nics);
    add_part(network, fabric.switch_part, size.switches());
    std::map<std::string, double> cabling;
    for (const auto& [id, each] : fabric.node_link) cabling[id] += each * size.node_links;
    for (const auto& [id, each] : fabric.trunk_link)
      cabling[id] += each * (size.leaf_spine_links + size.spine_core_links);
    for (const auto& [id, quantity] : cabling) add_part(network, id, quantity);
  }

  void add_networks() {
    constexpr double kIncludedNicGbps = 400;
    const Fabric& fabric = *cluster_.fabric;
    double nics = cluster_.fabric_size.node_links;
    for (const auto& group : cluster_.groups) {
      const bool usable = fabric.nic_gbps.value() <= kIncludedNicGbps;
      const double included = usable ? std::floor(group.server->included_nics.value() * group.server_share) : 0;
      nics -= group.spec.count * std::min<double>(group.nics, included);
    }
    add_fabric("Compute", fabric, cluster_.fabric_size, nics);
    if (cluster_.storage_fabric != nullptr)
      add_fabric("Storage", *cluster_.storage_fabric, cluster_.storage_fabric_size,
                 cluster_.storage_fabric_size.node_links);
    add_part("Management", kManagementSwitch, cluster_.management_switches);
    add_part("Management", kManagementCable, cluster_.management_ports);
  }

  void add_room() {
    const char* category = kRacksAndCoolingCategory;
    if (cluster_.nodes() > 1) {  // a single node is assumed to fit an existing rack
      const int racks = count_racks(pack_racks(cluster_, site_));
      add(category, "Rack", racks, catalog_.rules.rack);
      add(category, "Power distribution unit", 2 * racks, catalog_.rules.pdu);
    }
    // Colocation fees cover air cooling, but not liquid cooling.
    if (site_.own_room || site_.cooling->id != "air")
      add(category, fmt::format("Cooling plant ({}), per kW", lowercase(site_.cooling->name)),
          std::ceil(cluster_.nameplate() / kKilowatt), site_.cooling->plant_per_kw);
  }

  const Cluster& cluster_;
  const Site& site_;
  const Catalog& catalog_;
  bool owned_ = false;  // whether the lines added next are for equipment that is already owned
  std::vector<BillLine> lines_;
};

}  // namespace

std::vector<BillLine> bill_of_materials(const Cluster& cluster, const Site& site, const Catalog& catalog) {
  return BillWriter(cluster, site, catalog).first_purchase();
}

std::vector<BillLine> bill_for_slots(const Cluster& cluster, int year, const Site& site, const Catalog& catalog) {
  return BillWriter(cluster, site, catalog).slots(year);
}

Money total(const std::vector<BillLine>& bill, Money BillLine::* column) {
  Money sum;
  for (const auto& line : bill) sum += line.*column;
  return sum;
}

}  // namespace rackcast
