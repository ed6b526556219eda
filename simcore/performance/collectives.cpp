#include "simcore/performance/collectives.hpp"

#include <algorithm>
#include <bit>

namespace rackcast {

Seconds Collectives::intra_node(const Ranks& ranks, int steps, Bytes sent) const {
  if (ranks.per_node == 1) return {};
  return steps *
         flows_.ring_step(index_, {false, ranks.per_node, network_.gpus.packed_crossing(ranks.per_node), sent / steps});
}

Seconds Collectives::inter_node(const Ranks& ranks, int steps, Bytes sent) const {
  if (ranks.nodes == 1) return {};
  const int crossing = ranks.crossing.value_or(network_.nodes.packed_crossing(ranks.nodes));
  return steps * flows_.ring_step(index_, {true, ranks.nodes, crossing, sent * ranks.groups / steps});
}

Seconds Collectives::ring(const Ranks& ranks, Bytes buffer) const {
  const Bytes sent = buffer * (1 - 1.0 / ranks.count());
  return std::max(intra_node(ranks, ranks.per_node - 1, sent), inter_node(ranks, ranks.nodes - 1, sent)) +
         (ranks.nodes - 1) * (ranks.per_node - 1) * network_.gpus.latency;
}

Seconds Collectives::node_all_reduce(const Ranks& ranks, Bytes buffer) const {
  const Seconds in_ring = 2 * ring({1, ranks.per_node}, buffer);
  if (network_.switch_speed == 0) return in_ring;
  // With in-switch reduction, each GPU sends the buffer to the switch, and then its shard of the sum.
  const Bytes sent = buffer * (1 + 1.0 / ranks.per_node) / network_.switch_speed;
  return std::min(in_ring, intra_node(ranks, 2 * (ranks.per_node - 1), sent));
}

Seconds Collectives::gather(const Ranks& ranks, Bytes buffer) const {
  return ranks.count() == 1 ? Seconds{} : network_.launch + ring(ranks, buffer);
}

Seconds Collectives::all_reduce(const Ranks& ranks, Bytes buffer) const {
  if (ranks.count() == 1) return {};
  if (ranks.nodes == 1) return network_.launch + node_all_reduce(ranks, buffer);
  const auto depth = static_cast<int>(std::bit_width(static_cast<unsigned>(ranks.nodes - 1)));
  // A node sends the buffer up the tree and down again. Two nodes with RDMA just exchange it.
  const Bytes sent = buffer * (ranks.nodes == 2 && network_.rdma ? 1 : 2) / network_.tree_share;
  const Seconds in_tree = std::max(inter_node(ranks, 2 * depth, sent), node_all_reduce(ranks, buffer)) +
                          2 * (ranks.per_node - 1) * network_.gpus.latency;
  return network_.launch + std::min(2 * ring(ranks, buffer), in_tree);
}

Seconds Collectives::shift(const Ranks& ranks, Bytes buffer) const {
  return ranks.count() == 1 ? Seconds{}
                            : network_.launch + std::max(intra_node(ranks, 1, buffer), inter_node(ranks, 1, buffer));
}

}  // namespace rackcast
