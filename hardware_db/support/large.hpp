#pragma once

#include <sys/mman.h>

#include <cstdint>

namespace rackcast {

/// Reserves room in a vector or a string, on huge pages where it is large. Small pages for a million jobs take a fifth
/// of a replay's time to map.
template <typename Items>
void reserve_large(Items& items, std::size_t count) {
  items.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  const std::size_t bytes = count * sizeof(typename Items::value_type);
  const std::size_t to_boundary = kHugePage - reinterpret_cast<std::uintptr_t>(items.data()) % kHugePage;
  if (bytes > 2 * kHugePage)
    ::madvise(reinterpret_cast<char*>(items.data()) + to_boundary, (bytes - to_boundary) / kHugePage * kHugePage,
              MADV_HUGEPAGE);
#endif
}

}  // namespace rackcast
