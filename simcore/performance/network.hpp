#pragma once

#include "hardware_db/cluster.hpp"

namespace rackcast {

/// Equal nodes under leaf switches, as a collective sees them. Rates are one way, and what a transfer really gets.
struct Network {
  int nodes = 1;
  int nodes_per_leaf = 1;
  BytesPerSecond node_rate;    ///< of all a node's NICs together
  BytesPerSecond uplink_rate;  ///< of all a leaf's uplinks together
  Seconds latency;             ///< of one message between nodes, software included
  int gpus_per_node = 1;
  BytesPerSecond gpu_rate;  ///< between the GPUs of one node
  Seconds gpu_latency;

  bool operator==(const Network&) const = default;
};

struct AllReduce {
  int nodes = 1;
  int gpus_per_node = 1;
  Bytes buffer;

  auto operator<=>(const AllReduce&) const = default;
};

/// Times collectives on a set of networks, which it knows by index.
class Collectives {
 public:
  virtual ~Collectives() = default;

  /// A reduce-scatter inside each node, a ring all-reduce between the nodes, and an all-gather inside each node.
  [[nodiscard]] virtual Seconds all_reduce(std::size_t network, const AllReduce& collective) = 0;
};

/// A fabric that never blocks, such as the one that a trace was recorded on or a cloud's.
[[nodiscard]] Network open_network(const Gpu& gpu, int gpus_per_node, const Fabric& fabric, int nics, int nodes,
                                   const Rules& rules);

/// The part of a cluster's fabric that joins one node group.
[[nodiscard]] Network network_of(const Cluster& cluster, const NodeGroup& group, const Rules& rules);

}  // namespace rackcast
