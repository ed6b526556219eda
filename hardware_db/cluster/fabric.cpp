#include "hardware_db/cluster/fabric.hpp"

#include <algorithm>
#include <cmath>

namespace rackcast {

std::optional<FabricSize> size_fabric(int endpoints, int switch_ports, double oversubscription) {
  FabricSize size{.leaves = 1, .node_links = endpoints, .ports_down_per_leaf = switch_ports};
  if (endpoints <= switch_ports) return size;

  const int down = static_cast<int>(switch_ports * oversubscription / (1 + oversubscription) + 1e-9);
  const int up = std::min(switch_ports - down, static_cast<int>(std::ceil(down / oversubscription - 1e-9)));
  size.ports_down_per_leaf = down;
  size.leaves = groups_of(endpoints, down);
  size.leaf_spine_links = size.leaves * up;
  if (size.leaves <= switch_ports) {
    size.spines = groups_of(size.leaf_spine_links, switch_ports);
    return size;
  }
  if (size.leaves > switch_ports * switch_ports / 2) return std::nullopt;
  size.spines = groups_of(size.leaf_spine_links, switch_ports / 2);
  size.spine_core_links = size.leaf_spine_links;
  size.cores = groups_of(size.spine_core_links, switch_ports);
  return size;
}

std::optional<FabricSize> grow_fabric(const FabricSize& held, int endpoints, int switch_ports,
                                      double oversubscription) {
  std::optional<FabricSize> size = size_fabric(endpoints, switch_ports, oversubscription);
  if (!size || held.switches() == 0) return size;
  const auto uplinks_for = [&](int links) {
    return std::max(held.leaf_spine_links, static_cast<int>(std::ceil(links / oversubscription - 1e-9)));
  };
  FabricSize grown = held;
  grown.node_links = endpoints;
  if (endpoints <= switch_ports) return grown;
  if (held.spines == 0) {
    // Each link between the two switches takes a port on both.
    grown.leaves = 2;
    grown.leaf_spine_links = uplinks_for(endpoints - switch_ports);
    if (endpoints + 2 * grown.leaf_spine_links <= 2 * switch_ports) return grown;
  }
  if (size->cores == 0) {
    size->leaf_spine_links = std::min(size->leaf_spine_links, uplinks_for(endpoints));
    size->spines = groups_of(size->leaf_spine_links, switch_ports);
  }
  for (const auto part : {&FabricSize::leaves, &FabricSize::spines, &FabricSize::cores, &FabricSize::leaf_spine_links,
                          &FabricSize::spine_core_links})
    (*size).*part = std::max((*size).*part, held.*part);
  return size;
}

}  // namespace rackcast
