#include "simcore/scheduling/reservations/reservation_map.hpp"

#include <algorithm>
#include <utility>

namespace rackcast {

void ReservationMap::clear(Seconds now) {
  now_ = now;
  entries_.clear();
  for (const std::size_t node : reserved_nodes_) first_reserved_[node] = kNever;
  reserved_nodes_.clear();
  watched_ = none_;
}

bool ReservationMap::reserve(Seconds begin, Seconds end, std::span<const NodeSet::Word> nodes) {
  const Seconds from = begin <= now_ ? -1 * kNever : begin;
  bool is_noticed = false;
  for (const NodeSet::Word& word : nodes) {
    std::size_t place = entries_.size();
    for (entries_.emplace_back(); place > 0 && entries_[place - 1].end > end; --place)
      entries_[place] = entries_[place - 1];
    entries_[place] = {begin, end, word};
    word.for_each([&](std::size_t node) {
      if (first_reserved_[node] <= from) return;
      if (std::exchange(first_reserved_[node], from) == kNever) reserved_nodes_.push_back(node);
      is_noticed |= watched_.has(node);
    });
  }
  return is_noticed;
}

Seconds ReservationMap::first_chance(const Room& room, std::int64_t pieces, Seconds begin, Seconds end,
                                     NodeSet& allowed) const {
  allowed = room.nodes;
  std::int64_t spare = room.total - pieces;
  // The reservations that end last come first, so that a search can skip as far as possible.
  for (auto entry = entries_.rbegin(); entry != entries_.rend() && entry->end > begin; ++entry) {
    const bool overlaps = end > begin ? entry->begin < end : entry->begin <= begin;
    const NodeSet::Word lost = allowed.take({entry->nodes.index, entry->nodes.bits * static_cast<unsigned>(overlaps)});
    if (room.counts.empty()) {
      spare -= std::popcount(lost.bits);
    } else {
      lost.for_each([&](std::size_t node) { spare -= room.counts[node]; });
    }
    if (spare < 0) return entry->end;
  }
  return begin;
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
