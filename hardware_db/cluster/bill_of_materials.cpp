#include "hardware_db/cluster/bill_of_materials.hpp"

#include "hardware_db/cluster/parts.hpp"

namespace rackcast {

std::vector<BillLine> bill_of_materials(const Cluster& cluster, const Site& site, const Catalog& catalog) {
  std::vector<BillLine> bill;
  const auto add = [&](const std::vector<assembly::Part>& parts, bool owned) {
    for (BillLine& line : assembly::price_parts(parts, owned ? 0 : 1, site, catalog)) bill.push_back(std::move(line));
  };
  for (const auto* groups : {&cluster.groups, &cluster.cpu_groups}) {
    for (const NodeGroup& group : *groups) add(assembly::node_parts(group, site, catalog), group.spec.owned);
  }
  for (std::size_t index = 0; index + (cluster.has_default_storage ? 1 : 0) < cluster.storage.size(); ++index)
    add({assembly::storage_part(cluster.storage[index].spec, site, catalog)}, cluster.storage[index].spec.owned);
  add(assembly::shared_parts(cluster, site, catalog), cluster.is_owned());
  assembly::sort_by_category(bill);
  return bill;
}

std::vector<BillLine> bill_for_slots(const Cluster& cluster, int year, const Site& site, const Catalog& catalog) {
  std::vector<assembly::Part> parts;
  for (const NodeGroup& group : cluster.groups) {
    if (group.spec.fill_year == year) parts.push_back(assembly::slot_part(group));
  }
  return assembly::price_parts(parts, year, site, catalog);
}

Money total(const std::vector<BillLine>& bill, Money BillLine::* column) {
  Money sum;
  for (const auto& line : bill) sum += line.*column;
  return sum;
}

}  // namespace rackcast
