#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "hardware_db/support/os.hpp"

namespace rackcast {

/// Throws InputError, with the cause and the fix, unless `path` can be opened for reading.
void require_readable(const std::filesystem::path& path);

/// The bytes of a small file such as a plan or a configuration.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);
[[nodiscard]] std::string read_standard_input();

/// UTF-8 with "\n" line ends, from UTF-8, UTF-16 or Windows-1252 with or without a byte-order mark.
[[nodiscard]] std::string decode_text(std::string bytes);

using os::write_all;

/// Throws InputError where `write_file` is sure to, so that it is known before the work is done.
void require_writable(const std::filesystem::path& path);

/// Replaces the file in one step, so that a failure leaves the earlier content whole. Throws InputError.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace rackcast
