#pragma once

#include <filesystem>
#include <string>

#include "hardware_db/support/progress.hpp"

namespace rackcast::readers {

/// Reads a whole file, decompressing it if it is gzipped. Throws InputError if it is unreadable, damaged or too large.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& path, const Progress& progress = {});
/// Reads the complete lines in the first 64 KiB of a plain or gzipped file, and converts them to UTF-8.
[[nodiscard]] std::string read_start(const std::filesystem::path& path);

}  // namespace rackcast::readers
