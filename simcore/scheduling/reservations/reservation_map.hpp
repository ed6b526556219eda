#pragma once

#include <span>
#include <vector>

#include "simcore/scheduling/node_pool.hpp"

namespace rackcast {

/// Says which nodes are reserved at which times, from the start of a backfill cycle on.
class ReservationMap {
 public:
  explicit ReservationMap(std::size_t nodes) : first_reserved_(nodes, kNever), none_(nodes) {}

  /// Drops every reservation, for a cycle that runs at `now`.
  void clear(Seconds now);
  /// Returns whether the reservation may change an answer that `free_until` has given since `clear`.
  bool reserve(Seconds begin, Seconds end, std::span<const NodeSet::Word> nodes);

  /// Stores in `allowed` the nodes of `room` that are unreserved from `begin` until `end`, and returns `begin` if
  /// `pieces` fit on those. Otherwise it returns a later time, before which they cannot start in this room.
  [[nodiscard]] Seconds first_chance(const Room& room, std::int64_t pieces, Seconds begin, Seconds end,
                                     NodeSet& allowed) const;
  /// Returns until when `pieces` fit on nodes of `room` that are unreserved from now on. It may be before now.
  [[nodiscard]] Seconds free_until(const Room& room, std::int64_t pieces);
  /// Removes the nodes that are reserved at any time from now until `end`.
  void keep_free_until(Seconds end, NodeSet& nodes) const {
    nodes.keep_if([&](std::size_t node) { return first_reserved_[node] >= end; });
  }

 private:
  struct Entry {
    Seconds begin, end;
    NodeSet::Word nodes;
  };

  /// Joins the entry to one with the same times, if there is one.
  void add_entry(const Entry& entry);

  Seconds now_;
  std::vector<Entry> entries_;           // sorted by end
  std::vector<Seconds> first_reserved_;  // by node
  std::vector<std::size_t> reserved_nodes_;
  std::vector<std::pair<Seconds, std::int64_t>> offers_;
  NodeSet none_;
  NodeSet watched_;  // the nodes that `free_until` has read
};

}  // namespace rackcast
