#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rackcast {

/// Each sheet of an XLSX file as CSV, with the values that were last worked out, and each row on its own line. Throws
/// InputError.
[[nodiscard]] std::vector<std::string> read_workbook(const std::filesystem::path& file);

}  // namespace rackcast
