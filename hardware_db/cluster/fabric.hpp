#pragma once

#include <optional>

namespace rackcast {

/// The switches and cable runs of a folded Clos network. A single switch counts as one leaf.
struct FabricSize {
  int leaves = 0;
  int spines = 0;
  int cores = 0;
  int node_links = 0;
  int leaf_spine_links = 0;
  int spine_core_links = 0;
  int ports_down_per_leaf = 0;

  [[nodiscard]] int switches() const { return leaves + spines + cores; }
};

/// Sizes the network with the fewest tiers that connects `endpoints` NICs, or returns nothing if three tiers are too
/// few. `oversubscription` is a leaf switch's ratio of downlinks to uplinks. The tiers above the leaves are
/// non-blocking.
[[nodiscard]] std::optional<FabricSize> size_fabric(int endpoints, int switch_ports, double oversubscription);

/// Extends the network `held` to `endpoints` NICs, and keeps its switches if fewer would do. A full single switch gets
/// a second one linked to it, for as long as that is enough. New leaves get only the uplinks that their nodes need.
/// With nothing held, this is `size_fabric`.
[[nodiscard]] std::optional<FabricSize> grow_fabric(const FabricSize& held, int endpoints, int switch_ports,
                                                    double oversubscription);

/// Returns `count / size`, rounded up.
[[nodiscard]] constexpr int groups_of(int count, int size) { return (count + size - 1) / size; }

}  // namespace rackcast
