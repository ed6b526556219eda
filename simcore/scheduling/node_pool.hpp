#pragma once

#include <vector>

#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// The resources that a job is allocated on one node.
struct Slice {
  std::uint32_t node = 0;
  Resources size;
};

/// The free capacity for one kind of `Piece`: how many fit on each node.
struct Room {
  NodeSet nodes;                     ///< the nodes on which at least one fits
  std::vector<std::int32_t> counts;  ///< per node; empty if no node can ever fit more than one
  std::int64_t total = 0;            ///< over all nodes
  std::int64_t most_on_a_node = 1;   ///< on the largest node, when it is idle

  [[nodiscard]] std::int64_t count_on(std::size_t node) const {
    return counts.empty() ? static_cast<std::int64_t>(nodes.has(node)) : counts[node];
  }
  /// Records that `count` pieces now fit on a node.
  void set(std::size_t node, std::int64_t count) {
    total += count - count_on(node);
    nodes.put(node, count > 0);
    if (!counts.empty()) counts[node] = static_cast<std::int32_t>(count);
  }
  /// Returns whether `pieces` pieces fit on `subset`, which must be a subset of `nodes`.
  [[nodiscard]] bool holds_on(const NodeSet& subset, std::int64_t pieces) const;
};

/// Tracks the free resources of every node, and selects nodes for jobs.
class NodePool {
 public:
  explicit NodePool(const Problem& problem);

  [[nodiscard]] const std::vector<Resources>& free() const { return free_; }
  /// Returns a number that grows whenever resources are taken or given back.
  [[nodiscard]] std::uint64_t changes() const { return changes_; }
  /// Calls `visit(node)` for at least the nodes that have changed since `changes()` was `seen`, perhaps repeatedly.
  template <typename Visit>
  void for_each_changed(std::optional<std::uint64_t> seen, Visit visit) const {
    if (seen && changes_ - *seen < free_.size()) {
      for (std::uint64_t change = *seen; change < changes_; ++change) visit(changed_[change & (changed_.size() - 1)]);
    } else {
      for (std::uint32_t node = 0; node < free_.size(); ++node) visit(node);
    }
  }
  /// Returns the free capacity for the request's piece. The result is cached, and updated only for the nodes that
  /// changed since the last call for that piece.
  [[nodiscard]] const Room& room_for(const Request& request) {
    const CachedRoom& cached = rooms_[request.piece];
    return cached.changes_seen == changes_ ? cached.room : refresh_room(request);
  }

  /// Selects nodes from `allowed` as Slurm's cons_tres plugin does, and writes the allocation to `slices`. It takes the
  /// smallest run of consecutive nodes that is large enough; if there is none, it takes the largest run and repeats.
  /// `allowed` must be a subset of `room.nodes` on which the request fits.
  void choose(const Request& request, const Room& room, const NodeSet& allowed, std::vector<Slice>& slices);

  void take(const std::vector<Slice>& slices) { change(slices, -1); }
  void give_back(const std::vector<Slice>& slices) { change(slices, 1); }

 private:
  struct Run {
    std::size_t first = 0;
    std::size_t end = 0;
    std::int64_t pieces = 0;
  };
  struct CachedRoom {
    Room room;
    std::optional<std::uint64_t> changes_seen;
  };

  const Room& refresh_room(const Request& request);
  void change(const std::vector<Slice>& slices, std::int64_t sign);

  const Problem& problem_;
  std::vector<Resources> free_;
  std::vector<CachedRoom> rooms_;
  std::vector<std::uint32_t> changed_;  // a ring buffer of the most recently changed nodes
  std::uint64_t changes_ = 0;
  std::vector<Run> runs_;
};

}  // namespace rackcast
