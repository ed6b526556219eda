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

}  // namespace rackcast
