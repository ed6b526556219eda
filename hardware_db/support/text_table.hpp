#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace rackcast {

/// Stands in a cell for which there is no value.
inline constexpr const char* kNoFigure = "-";

/// Says how a row is styled. The row's text never decides that, because it may be a name that a user chose.
enum class RowRole : std::uint8_t { kPlain, kTotal, kFailure };

/// A table of formatted text, which the command line, the window and the documents can all show.
struct TextTable {
  std::string title;
  std::vector<std::string> header;  ///< may be empty
  std::string alignment;            ///< "l" or "r" for each column; the last letter applies to any further columns
  std::vector<std::vector<std::string>> rows;
  std::size_t candidates = 0;            ///< how many of the columns after the first belong to candidates
  std::vector<std::string> figures;      ///< for each row, the key that `explain` takes; may be empty
  std::map<std::size_t, RowRole> roles;  ///< by row index; a row that is not listed is plain

  [[nodiscard]] bool aligns_right(std::size_t column) const {
    return alignment[std::min(column, alignment.size() - 1)] == 'r';
  }

  [[nodiscard]] RowRole role_of(std::size_t row) const {
    const auto found = roles.find(row);
    return found == roles.end() ? RowRole::kPlain : found->second;
  }

  /// Appends a row that sums up the rows above it.
  void add_total(std::vector<std::string> row) {
    roles[rows.size()] = RowRole::kTotal;
    rows.push_back(std::move(row));
  }
};

}  // namespace rackcast
