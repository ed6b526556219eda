#pragma once

#include <filesystem>
#include <string>

namespace rackcast::readers {

/// The content of a file that may be large and may be gzipped. Throws InputError.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& path);
/// Its first lines alone, as text.
[[nodiscard]] std::string read_start(const std::filesystem::path& path);

}  // namespace rackcast::readers
