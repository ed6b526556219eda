#include "simcore/scheduling/reservations/reservation_map.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rackcast {

void ReservationMap::clear(Seconds now) {
  now_ = now;
  entries_.clear();
  for (const std::size_t node : reserved_nodes_) first_reserved_[node] = kNever;
  reserved_nodes_.clear();
  watched_ = none_;
}

void ReservationMap::add_entry(const Entry& entry) {
  auto place = std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& one) { return one.end <= entry.end; });
  for (auto same = place; same != entries_.rend() && same->end == entry.end; ++same) {
    if (same->begin != entry.begin || same->nodes.index != entry.nodes.index) continue;
    same->nodes.bits |= entry.nodes.bits;
    return;
  }
  entries_.insert(place.base(), entry);
}

bool ReservationMap::reserve(Seconds begin, Seconds end, std::span<const NodeSet::Word> nodes) {
  const Seconds from = begin <= now_ ? -1 * kNever : begin;
  bool is_noticed = false;
  for (const NodeSet::Word& word : nodes) {
    add_entry({begin, end, word});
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
  if (end == begin) end = Seconds(std::nextafter(end.value(), kNever.value()));
  allowed = room.nodes;
  std::int64_t spare = room.total - pieces;
  // The reservations that end last come first, so that a search can skip as far as possible.
  for (auto entry = entries_.rbegin(); entry != entries_.rend() && entry->end > begin; ++entry) {
    const std::uint64_t if_overlaps = -static_cast<std::uint64_t>(entry->begin < end);
    const NodeSet::Word lost = allowed.take({entry->nodes.index, entry->nodes.bits & if_overlaps});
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
