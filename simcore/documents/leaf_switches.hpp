#pragma once

#include <vector>

#include "simcore/performance/network.hpp"

namespace rackcast {

/// Consecutive nodes of one node group.
struct NodeRange {
  const NodeGroup* group = nullptr;
  int first = 0;  ///< counts the group's nodes from 0
  int count = 0;
};

/// A leaf switch with its nodes, which all have the same network.
struct LeafSwitch {
  Network network;
  std::vector<NodeRange> nodes;
};

/// Puts a cluster's GPU nodes under leaf switches as a simulation does, and then its CPU-only nodes. The result points
/// into the cluster.
[[nodiscard]] std::vector<LeafSwitch> leaf_switches_of(const Cluster& cluster, const Catalog& catalog);

}  // namespace rackcast
