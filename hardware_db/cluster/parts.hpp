#pragma once

#include "hardware_db/cluster/bill_of_materials.hpp"

// Lists the parts that a cluster needs, from which bills of materials are made. Only this folder uses it.
namespace rackcast::assembly {

struct Part {
  const char* category = nullptr;
  std::string item;
  double quantity = 0;
  Price price;
  bool outlasts_nodes = false;  ///< it stays, and can be used again, when the nodes that it served retire
  std::string price_key;        ///< as in `BillLine`
};

inline constexpr const char* kRackItem = "Rack";
inline constexpr const char* kPduItem = "Power distribution unit";
inline constexpr int kPdusPerRack = 2;

[[nodiscard]] std::string cooling_item(const Site& site);

/// Lists the servers, GPUs, cores and memory of a node group as it is first bought.
[[nodiscard]] std::vector<Part> node_parts(const NodeGroup& group, const Site& site, const Catalog& catalog);
/// Returns the GPUs for a group's empty slots.
[[nodiscard]] Part slot_part(const NodeGroup& group);
[[nodiscard]] Part storage_part(const StorageSpec& storage, const Site& site, const Catalog& catalog);
/// Lists what the nodes share: service nodes, networks, default scratch space, racks and cooling.
[[nodiscard]] std::vector<Part> shared_parts(const Cluster& cluster, const Site& site, const Catalog& catalog);

/// Prices the parts whose quantity is above zero, as ordered in `year`. Year 0 stands for parts that are already owned.
[[nodiscard]] std::vector<BillLine> price_parts(const std::vector<Part>& parts, int year, const Site& site,
                                                const Catalog& catalog);
/// Sorts a bill by category, and keeps the order within each.
void sort_by_category(std::vector<BillLine>& bill);

}  // namespace rackcast::assembly
