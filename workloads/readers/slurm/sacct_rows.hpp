#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/readers/rows.hpp"

namespace rackcast::readers {

/// Cuts sacct's text output into rows of cells. sacct quotes nothing, so a delimiter or a line break in a job's name
/// looks like any other; what each column can hold decides where the cells are.
class SacctRows {
 public:
  /// Finds the header, or uses `columns`, or recognises XDMoD's 26 columns. Nothing where the text is not from sacct.
  [[nodiscard]] static std::optional<SacctRows> open(std::string_view text, const std::vector<std::string>& columns);

  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;
  [[nodiscard]] bool is_fixed_width() const { return !spans_.empty(); }

  /// False at the end of the text.
  bool next();
  /// One cell for each column, or none for a row that cannot be cut to fit.
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  [[nodiscard]] std::string_view text() const { return lines_.line(); }
  [[nodiscard]] std::size_t line_number() const { return line_number_; }

 private:
  enum class Kind : std::uint8_t { kWord, kId, kNumeric, kState, kTres, kList, kFreeText };

  SacctRows(Lines lines, std::vector<std::string> header, std::string delimiter);
  [[nodiscard]] static Kind kind_of(std::string_view name);
  [[nodiscard]] static std::optional<SacctRows> open_at_header(const Lines& lines);
  bool cut(Lines& lines);
  bool cut_fixed(std::string_view row);
  bool assign(std::size_t column, std::size_t token);
  [[nodiscard]] std::size_t longest_run(std::size_t column, std::size_t token) const;
  [[nodiscard]] static bool suits(Kind kind, std::string_view token);

  Lines lines_;
  std::size_t line_number_ = 0;
  std::vector<std::string> header_;
  std::vector<Kind> kinds_;
  std::string delimiter_;
  bool ends_in_delimiter_ = false;
  std::vector<std::pair<std::size_t, std::size_t>> spans_;  // start and width of each fixed-width column
  QuotedRow quoted_;
  std::vector<std::string_view> tokens_;
  std::vector<bool> dead_ends_;
  std::vector<std::string_view> cells_;
};

}  // namespace rackcast::readers
