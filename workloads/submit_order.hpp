#pragma once

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cstdint>
#include <vector>

#include "hardware_db/support/units.hpp"

namespace rackcast {

/// Returns the indices of the items in the order of their `submit` times. Ties keep their order. A job is large, so it
/// is much faster to sort its index than to sort the job.
template <typename Item>
[[nodiscard]] std::vector<std::uint32_t> submit_order(const std::vector<Item>& items) {
  struct Key {
    Seconds submit;
    std::uint32_t index = 0;
  };
  std::vector<Key> keys;
  keys.reserve(items.size());
  for (const Item& item : items) keys.push_back({item.submit, static_cast<std::uint32_t>(keys.size())});
  boost::sort::pdqsort_branchless(keys.begin(), keys.end(), [](const Key& a, const Key& b) {
    return a.submit != b.submit ? a.submit < b.submit : a.index < b.index;
  });
  std::vector<std::uint32_t> order(keys.size());
  std::ranges::transform(keys, order.begin(), &Key::index);
  return order;
}

/// Returns the place of each index in `order`.
[[nodiscard]] inline std::vector<std::uint32_t> places_in(const std::vector<std::uint32_t>& order) {
  std::vector<std::uint32_t> places(order.size());
  for (std::uint32_t place = 0; place < order.size(); ++place) places[order[place]] = place;
  return places;
}

}  // namespace rackcast
