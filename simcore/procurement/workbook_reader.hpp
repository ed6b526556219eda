#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rackcast {

/// Reads an XLSX file, and returns each worksheet as CSV. A formula gives its last calculated value, and a row's line
/// number is its row number. Throws InputError.
[[nodiscard]] std::vector<std::string> read_workbook(const std::filesystem::path& file);

}  // namespace rackcast
