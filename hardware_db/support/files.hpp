#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "hardware_db/support/os.hpp"

namespace rackcast {

/// Throws InputError, with the cause and the fix, unless `path` can be opened for reading.
void require_readable(const std::filesystem::path& path);

/// Returns the bytes of a small file, such as a plan or a configuration. Throws InputError.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);
[[nodiscard]] std::string read_standard_input();

/// Converts UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark, to UTF-8 with "\n" line ends. Each
/// invalid byte becomes "?".
[[nodiscard]] std::string decode_text(std::string bytes);

using os::write_all;

/// Throws InputError if `write_file` is certain to fail, so that a command can stop before it does its work.
void require_writable(const std::filesystem::path& path);

/// Replaces the file atomically, so that a failure leaves the earlier content whole. Throws InputError.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace rackcast
