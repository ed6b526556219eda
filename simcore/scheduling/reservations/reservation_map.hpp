#pragma once

#include <span>
#include <vector>

#include "simcore/scheduling/node_pool.hpp"

namespace rackcast {

/// Says which nodes are reserved at which times, from the start of a backfill cycle on.
class ReservationMap {
 public:
  explicit ReservationMap(std::size_t nodes) : all_(nodes, true), first_reserved_(nodes, kNever), none_(nodes) {}

  /// Drops every reservation, and leaves one time slot, which begins at `now`.
  void clear(Seconds now);
  /// Returns whether the reservation may change an answer that `free_until` has given since `clear`.
  bool reserve(Seconds begin, Seconds end, std::span<const std::uint32_t> nodes);

  [[nodiscard]] std::size_t slots() const { return begins_.size(); }
  /// Returns when a time slot begins. It lasts until the next one does.
  [[nodiscard]] Seconds begin_of(std::size_t slot) const { return begins_[slot]; }
  [[nodiscard]] std::size_t slot_at(Seconds time) const;

  /// Stores in `allowed` the nodes of `room` that are unreserved from the time slot `slot` until `end`. If `pieces` do
  /// not fit on those, it returns a slot by which they have ceased to.
  [[nodiscard]] std::optional<std::size_t> first_obstacle(const Room& room, std::int64_t pieces, std::size_t slot,
                                                          Seconds end, NodeSet& allowed) const;
  /// Returns until when `pieces` fit on nodes of `room` that are unreserved from now on. It may be before now.
  [[nodiscard]] Seconds free_until(const Room& room, std::int64_t pieces);
  /// Removes the nodes that are reserved at any time from now until `end`.
  void keep_free_until(Seconds end, NodeSet& nodes) const {
    nodes.keep_if([&](std::size_t node) { return first_reserved_[node] >= end; });
  }

 private:
  /// Makes a time slot begin at `time`, and returns its index.
  std::size_t split_at(Seconds time);

  NodeSet all_;
  std::vector<Seconds> begins_;
  std::vector<std::uint32_t> set_of_slot_;  // indices into `unreserved_`, whose sets are reused from cycle to cycle
  std::vector<NodeSet> unreserved_;
  std::vector<Seconds> first_reserved_;  // by node
  std::vector<std::uint32_t> reserved_nodes_;
  std::vector<std::pair<Seconds, std::int64_t>> offers_;
  NodeSet none_, spared_;
  NodeSet watched_;  // the nodes that `free_until` has read
};

}  // namespace rackcast
