#pragma once

#include "hardware_db/cluster/cluster.hpp"

namespace rackcast {

/// Members in blocks, and the blocks around a hub: nodes under leaf switches, or the GPUs of one node. Rates are one
/// way, and what a transfer really gets.
struct Tier {
  int members = 1;
  int block = 1;  ///< members in each
  BytesPerSecond rate;
  BytesPerSecond uplink_rate;  ///< of all a block's uplinks together
  Seconds latency;             ///< of one message, software included
  Seconds uplink_latency;      ///< on top of that, between blocks

  [[nodiscard]] bool is_oversubscribed() const { return members > block && uplink_rate < block * rate; }
  /// The crossing of a ring that is spread evenly over as few blocks as hold it.
  [[nodiscard]] int packed_crossing(int ring) const;
  bool operator==(const Tier&) const = default;
};

/// Equal nodes and what joins them, as a collective sees it.
struct Network {
  Tier nodes;
  Tier gpus;
  bool rdma = true;
  double switch_speed = 0;  ///< of an all-reduce in the GPUs' switch, against the links' rate; 0 where it cannot add
  double tree_share = 1;
  Seconds launch;

  bool operator==(const Network&) const = default;
};

/// One step of a ring, in which every member sends a chunk to the next.
struct RingStep {
  bool between_nodes = false;
  int members = 2;
  int crossing = 0;  ///< the most flows that leave any one block
  Bytes chunk;

  auto operator<=>(const RingStep&) const = default;
};

/// Times flows on a set of networks, which it knows by index.
class Flows {
 public:
  virtual ~Flows() = default;

  [[nodiscard]] virtual const Network& network(std::size_t index) const = 0;
  [[nodiscard]] virtual Seconds ring_step(std::size_t network, const RingStep& step) = 0;
};

/// Latency plus size over rate. It is what the engine's flows come to, and quick enough to fit constants with.
class FormulaFlows : public Flows {
 public:
  explicit FormulaFlows(const Network& network) : networks_{network} {}
  explicit FormulaFlows(std::vector<Network> networks) : networks_(std::move(networks)) {}

  [[nodiscard]] const Network& network(std::size_t index) const override { return networks_.at(index); }
  [[nodiscard]] Seconds ring_step(std::size_t network, const RingStep& step) override;

 private:
  std::vector<Network> networks_;
};

/// What joins one node to the others.
struct NodeLink {
  const Fabric* fabric = nullptr;
  double nics = 1;
};

/// What joins the GPUs of one node.
[[nodiscard]] Tier board_of(const Gpu& gpu, int gpus, const Constants& constants);

/// What a node can send, through so many PCIe slots of this rate.
[[nodiscard]] BytesPerSecond node_rate(const NodeLink& link, BytesPerSecond slot, int slots,
                                       const Constants& constants);

/// A fabric that never blocks, such as the one that a trace was recorded on or a cloud's.
[[nodiscard]] Network open_network(const Gpu& gpu, int gpus_per_node, const NodeLink& link, int nodes,
                                   const Constants& constants);

/// The same under the switches of `size`.
[[nodiscard]] Network switched_network(Network open, const NodeLink& link, const FabricSize& size,
                                       double oversubscription, const Rules& rules);

/// The part of a cluster's fabric that joins one node group.
[[nodiscard]] Network network_of(const Cluster& cluster, const NodeGroup& group, const Catalog& catalog);

/// So many nodes of a cloud's offer.
[[nodiscard]] Network rented_network(const CloudOffer& offer, int nodes, const Catalog& catalog);

/// The NICs that a node of this description gets where a plan does not say.
[[nodiscard]] int usual_nics(const Gpu& gpu, int gpus_per_node, const Fabric& fabric, const Catalog& catalog);

}  // namespace rackcast
