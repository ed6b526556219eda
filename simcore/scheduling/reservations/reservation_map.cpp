#include "simcore/scheduling/reservations/reservation_map.hpp"

#include <algorithm>
#include <utility>

namespace rackcast {

void ReservationMap::clear(Seconds now) {
  begins_.assign(1, now);
  set_of_slot_.assign(1, 0);
  if (unreserved_.empty()) unreserved_.emplace_back();
  unreserved_.front() = all_;
  for (const std::uint32_t node : reserved_nodes_) first_reserved_[node] = kNever;
  reserved_nodes_.clear();
  watched_ = none_;
}

std::size_t ReservationMap::slot_at(Seconds time) const {
  std::size_t slot = 0;  // the loop is branchless, because its comparisons are unpredictable
  for (std::size_t left = begins_.size(); left > 1; left -= left / 2)
    slot += left / 2 * static_cast<std::size_t>(begins_[slot + left / 2].value() <= time.value());
  return slot;
}

std::size_t ReservationMap::split_at(Seconds time) {
  const std::size_t slot = slot_at(time);
  if (begins_[slot] >= time) return slot;
  const auto added = static_cast<std::uint32_t>(begins_.size());
  if (added == unreserved_.size()) unreserved_.emplace_back();
  unreserved_[added] = unreserved_[set_of_slot_[slot]];
  begins_.insert(begins_.begin() + static_cast<std::ptrdiff_t>(slot) + 1, time);
  set_of_slot_.insert(set_of_slot_.begin() + static_cast<std::ptrdiff_t>(slot) + 1, added);
  return slot + 1;
}

bool ReservationMap::reserve(Seconds begin, Seconds end, std::span<const std::uint32_t> nodes) {
  const std::size_t first = split_at(begin);
  const std::size_t last = std::max(first + 1, split_at(end));
  if (nodes.size() == 1) {
    for (std::size_t slot = first; slot < last; ++slot) unreserved_[set_of_slot_[slot]].put(nodes.front(), false);
  } else {
    spared_ = all_;
    for (const std::uint32_t node : nodes) spared_.put(node, false);
    for (std::size_t slot = first; slot < last; ++slot) unreserved_[set_of_slot_[slot]].keep(spared_);
  }
  const Seconds from = first == 0 ? -1 * kNever : begin;
  bool is_noticed = false;
  for (const std::uint32_t node : nodes) {
    if (first_reserved_[node] <= from) continue;
    if (std::exchange(first_reserved_[node], from) == kNever) reserved_nodes_.push_back(node);
    is_noticed |= watched_.has(node);
  }
  return is_noticed;
}

std::optional<std::size_t> ReservationMap::first_obstacle(const Room& room, std::int64_t pieces, std::size_t slot,
                                                          Seconds end, NodeSet& allowed) const {
  // Going back from the end finds the last slot that is an obstacle, and so lets a search skip the most.
  std::size_t last = std::max(slot, slot_at(end));
  if (last > slot && begins_[last] == end) --last;
  allowed = room.nodes;
  for (std::size_t at = last + 1; at-- > slot;) {
    if (allowed.keep(unreserved_[set_of_slot_[at]]) && !room.holds_on(allowed, pieces)) return at;
  }
  return std::nullopt;
}

Seconds ReservationMap::free_until(const Room& room, std::int64_t pieces) {
  Seconds latest = -1 * kNever;
  if (room.total < pieces) return latest;
  watched_.add(room.nodes);
  if (pieces == 1) {
    room.nodes.for_each([&](std::size_t node) { latest = std::max(latest, first_reserved_[node]); });
    return latest;
  }
  offers_.clear();
  room.nodes.for_each([&](std::size_t node) {
    const std::int64_t count = room.count_on(node);
    if (first_reserved_[node] == kNever) {
      pieces -= count;
    } else {
      offers_.emplace_back(first_reserved_[node], count);
    }
  });
  if (pieces <= 0) return kNever;
  std::ranges::sort(offers_, std::greater<>(), &std::pair<Seconds, std::int64_t>::first);
  for (auto offer = offers_.begin(); pieces > 0; ++offer) {
    latest = offer->first;
    pieces -= offer->second;
  }
  return latest;
}

}  // namespace rackcast
