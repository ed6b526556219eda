#pragma once

#include <cstddef>

#include "hardware_db/support/os.hpp"

namespace rackcast {

/// Reserves capacity for `count` elements in a vector or string, and asks for huge pages if the buffer is large. With
/// normal pages, mapping the memory for a million jobs takes a fifth of a replay's time.
template <typename Items>
void reserve_large(Items& items, std::size_t count) {
  items.reserve(count);
  os::prefer_huge_pages(items.data(), count * sizeof(typename Items::value_type));
}

}  // namespace rackcast
