#pragma once

#include <fmt/core.h>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/cache/cache_folder.hpp"

namespace rackcast {

/// Says where a cache is, and how full.
[[nodiscard]] inline std::string describe_cache(const CacheFolder& cache) {
  const auto mebibytes = [](std::uintmax_t bytes) { return static_cast<double>(bytes) / (1024.0 * 1024.0); };
  const CacheUsage usage = cache.usage();
  const std::string folder = printable(cache.path().string());
  if (usage.entries == 0) return fmt::format("The cache in {} is empty.", folder);
  return fmt::format("The cache in {} holds {} MiB in {}. Its limit is {} MiB.", folder,
                     grouped(mebibytes(usage.bytes), 1), counted(usage.entries, "file"),
                     grouped(mebibytes(kMaxCacheBytes)));
}

}  // namespace rackcast
