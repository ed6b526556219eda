#pragma once

#include <optional>

#include "simcore/performance/network.hpp"

namespace rackcast {

/// The GPUs that take part in a collective.
struct Ranks {
  int nodes = 1;
  int per_node = 1;
  double groups = 1;            ///< like this one, which use a node's NICs at the same time
  std::optional<int> crossing;  ///< of the ring between the nodes; by default, that of a job on the fewest leaves

  [[nodiscard]] int count() const { return nodes * per_node; }
};

/// NCCL's algorithms on one network, built from the steps that `Flows` times. What moves inside the nodes and what
/// moves between them is pipelined, so the slower of the two counts.
class Collectives {
 public:
  Collectives(Flows& flows, std::size_t network) : flows_(flows), index_(network), network_(flows.network(network)) {}

  [[nodiscard]] const Network& network() const { return network_; }

  /// An all-gather or a reduce-scatter: once round the ring. `buffer` is the whole, not one rank's part.
  [[nodiscard]] Seconds gather(const Ranks& ranks, Bytes buffer) const;
  /// The quickest of twice round the ring, a tree between the nodes, and adding up in the GPUs' switch.
  [[nodiscard]] Seconds all_reduce(const Ranks& ranks, Bytes buffer) const;
  /// Every rank sends `buffer` to the next, as the stages of a pipeline do.
  [[nodiscard]] Seconds shift(const Ranks& ranks, Bytes buffer) const;

 private:
  /// Each GPU sends `sent` in all, in so many steps.
  [[nodiscard]] Seconds inside(const Ranks& ranks, int steps, Bytes sent) const;
  [[nodiscard]] Seconds between(const Ranks& ranks, int steps, Bytes sent) const;
  [[nodiscard]] Seconds ring(const Ranks& ranks, Bytes buffer) const;
  [[nodiscard]] Seconds node_all_reduce(const Ranks& ranks, Bytes buffer) const;

  Flows& flows_;
  std::size_t index_;
  const Network& network_;
};

}  // namespace rackcast
