#pragma once

#include <optional>

#include "simcore/performance/network.hpp"

namespace rackcast {

/// The GPUs that take part in a collective.
struct Ranks {
  int nodes = 1;
  int per_node = 1;
  double groups = 1;  ///< how many such process groups share a node's NICs at the same time
  /// The most flows of the inter-node ring that leave any one leaf switch. By default the job is assumed to be packed
  /// onto as few leaves as possible.
  std::optional<int> crossing;

  [[nodiscard]] int count() const { return nodes * per_node; }
};

/// Predicts the time of NCCL's collectives on one network, from the ring steps that `Flows` times. Intra-node and
/// inter-node transfers are pipelined, so the slower of the two sets the time.
class Collectives {
 public:
  Collectives(Flows& flows, std::size_t network) : flows_(flows), index_(network), network_(flows.network(network)) {}

  [[nodiscard]] const Network& network() const { return network_; }

  /// Returns the time of a ring all-gather or reduce-scatter. `buffer` is the full size, not one rank's shard.
  [[nodiscard]] Seconds gather(const Ranks& ranks, Bytes buffer) const;
  /// Returns the time of an all-reduce with the fastest of three algorithms: ring, inter-node tree, and in-switch
  /// reduction.
  [[nodiscard]] Seconds all_reduce(const Ranks& ranks, Bytes buffer) const;
  /// Returns the time for every rank to send `buffer` to the next, as pipeline stages do.
  [[nodiscard]] Seconds shift(const Ranks& ranks, Bytes buffer) const;

 private:
  /// Returns the time for each GPU to send a total of `sent` within its node, in `steps` steps.
  [[nodiscard]] Seconds intra_node(const Ranks& ranks, int steps, Bytes sent) const;
  /// Returns the time for each node to send a total of `sent` per process group over the fabric, in `steps` steps.
  [[nodiscard]] Seconds inter_node(const Ranks& ranks, int steps, Bytes sent) const;
  [[nodiscard]] Seconds ring(const Ranks& ranks, Bytes buffer) const;
  [[nodiscard]] Seconds node_all_reduce(const Ranks& ranks, Bytes buffer) const;

  Flows& flows_;
  std::size_t index_;
  const Network& network_;
};

}  // namespace rackcast
