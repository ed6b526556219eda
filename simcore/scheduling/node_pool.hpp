#pragma once

#include <vector>

#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// The part of a job that stands on one node.
struct Slice {
  std::uint32_t node = 0;
  Resources size;
};

/// Where pieces of one kind could go.
struct Room {
  NodeSet nodes;                     ///< that hold at least one
  std::vector<std::int32_t> counts;  ///< for each node; empty where a node holds at most one
  std::int64_t total = 0;
  std::int64_t most_on_a_node = 1;

  void set(std::size_t node, std::int64_t count) {
    total += count - (counts.empty() ? static_cast<std::int64_t>(nodes.has(node)) : counts[node]);
    nodes.put(node, count > 0);
    if (!counts.empty()) counts[node] = static_cast<std::int32_t>(count);
  }
  /// Whether this many pieces fit on `subset`, which must lie within `nodes`.
  [[nodiscard]] bool holds_on(const NodeSet& subset, std::int64_t pieces) const;
};

/// What is free on each node.
class NodePool {
 public:
  explicit NodePool(const Problem& problem);

  [[nodiscard]] const std::vector<Resources>& free() const { return free_; }
  /// Costs as much as the nodes that have changed since this piece was last asked about.
  [[nodiscard]] const Room& room_for(const Request& request) {
    const CachedRoom& cached = rooms_[request.piece];
    return cached.changes_seen == changes_ ? cached.room : refresh_room(request);
  }

  /// Picks nodes from `allowed` as Slurm's cons_tres does: the shortest run of consecutive nodes that is enough, or
  /// else the longest and again. `allowed` must lie within `room` and hold the request.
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
  std::vector<std::uint32_t> changed_;  // a ring of the nodes changed last
  std::uint64_t changes_ = 0;
  std::vector<Run> runs_;
};

}  // namespace rackcast
