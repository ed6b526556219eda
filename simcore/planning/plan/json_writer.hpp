#pragma once

#include <filesystem>

#include "hardware_db/support/json_writer.hpp"

namespace rackcast {

/// Relative to `folder`, so that a plan can move with its files; in full where `folder` is empty.
[[nodiscard]] inline std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& path) {
  const std::filesystem::path full = std::filesystem::absolute(path);
  return (folder.empty() ? full : std::filesystem::proximate(full, folder)).string();
}

}  // namespace rackcast
