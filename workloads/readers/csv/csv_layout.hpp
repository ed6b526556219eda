#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/readers/csv_columns.hpp"
#include "workloads/readers/formats.hpp"
#include "workloads/readers/rows.hpp"

namespace rackcast::readers {

using CsvRow = std::vector<std::string_view>;

/// The header of a table of jobs, and what it says about the rows below it.
struct CsvLayout {
  Lines lines;  ///< positioned at the header line
  char delimiter;
  std::vector<std::string> header;
  CsvColumns columns;

  /// Returns the row's cell for a field, which is empty if the table or the row lacks it.
  [[nodiscard]] std::string_view cell(const CsvRow& row, Field field) const {
    const auto& column = columns[field];
    return column && column->index < row.size() ? row[column->index] : std::string_view{};
  }
  /// Returns the unit that the header or the map gives for a time or a duration.
  [[nodiscard]] std::optional<Seconds> time_unit(Field field) const {
    const auto unit = columns[field].value_or(Column{}).unit;
    return unit ? std::optional(Seconds(*unit)) : std::nullopt;
  }
  /// Returns whether the row is a spreadsheet's row of totals, which would otherwise be read as one huge job.
  [[nodiscard]] bool is_summary(const CsvRow& row) const;
};

[[nodiscard]] bool is_comment(std::string_view line);

/// Finds the header and the delimiter: the line near the top that names the most job fields. This skips title rows.
[[nodiscard]] CsvLayout find_layout(const Source& source);

/// Returns the layout that starts at the current line, if that is another header, as in joined exports.
[[nodiscard]] std::optional<CsvLayout> later_layout(const Source& source, const Lines& lines, const CsvRow& row);

/// Calls `use` with each row that may be a job, until it returns false or another header begins.
template <typename Use>
void scan_rows(const Source& source, const CsvLayout& layout, Use use) {
  QuotedRow splitter(layout.delimiter);
  for (Lines lines = layout.lines; lines.next();) {
    if (is_empty_row(lines.line()) || is_comment(lines.line())) continue;
    const CsvRow& row = splitter.split(lines);
    if (later_layout(source, lines, row) || (!layout.is_summary(row) && !use(row))) return;
  }
}

}  // namespace rackcast::readers
