#pragma once

#include <cstddef>

#include "hardware_db/support/os.hpp"

namespace rackcast {

/// Reserves room in a vector or a string, on huge pages where it is large. Small pages for a million jobs take a fifth
/// of a replay's time to map.
template <typename Items>
void reserve_large(Items& items, std::size_t count) {
  items.reserve(count);
  os::prefer_huge_pages(items.data(), count * sizeof(typename Items::value_type));
}

}  // namespace rackcast
