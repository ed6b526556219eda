#include "workloads/readers/rows.hpp"

#include <algorithm>

#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast::readers {

bool QuotedRow::split_quoted(std::string_view row) {
  cells_.clear();
  unquoted_.clear();
  for (std::size_t at = 0; at <= row.size();) {
    const std::size_t first = delimiter_ == ' ' ? at : row.find_first_not_of(' ', at);
    if (first >= row.size() || row[first] != '"') {
      const std::size_t end = std::min(row.find(delimiter_, at), row.size());
      cells_.push_back(trimmed(row.substr(at, end - at)));
      at = end + 1;
      continue;
    }
    std::string& cell = unquoted_.emplace_back();
    for (at = first + 1;; at += 1) {
      const std::size_t quote = row.find('"', at);
      if (quote == std::string_view::npos) return false;
      cell += row.substr(at, quote - at);
      at = quote + 1;
      if (at == row.size() || row[at] != '"') break;
      cell += '"';
    }
    const std::size_t end = std::min(row.find(delimiter_, at), row.size());
    cell += row.substr(at, end - at);
    cells_.push_back(trimmed(cell));
    at = end + 1;
  }
  return true;
}

const std::vector<std::string_view>& QuotedRow::split(Lines& lines) {
  std::string_view row = lines.line();
  if (row.find('"') != std::string_view::npos) {
    constexpr int kMostLinesInACell = 100;
    Lines ahead = lines;
    for (int count = 0; count < kMostLinesInACell; ++count) {
      if (split_quoted(ahead.line())) {
        lines = ahead;
        return cells_;
      }
      if (!ahead.extend()) break;
    }
  }
  cells_.clear();
  for (auto end = row.find(delimiter_); end != std::string_view::npos; end = row.find(delimiter_)) {
    cells_.push_back(trimmed(row.substr(0, end)));
    row.remove_prefix(end + 1);
  }
  cells_.push_back(trimmed(row));
  return cells_;
}

bool is_empty_row(std::string_view line) { return line.find_first_not_of(" \t,;|\"") == std::string_view::npos; }

std::string column_key(std::string_view name) {
  std::string key = lowercase(name);
  std::erase_if(key, [](char c) { return static_cast<unsigned char>(c) < 0x80 && !is_letter(c) && !is_digit(c); });
  return key;
}

std::size_t most_rows(std::string_view text) {
  constexpr std::size_t kShortestRow = 8;
  std::size_t rows = 1;
  for (Lines lines(text); lines.next();) rows += lines.line().size() >= kShortestRow ? 1 : 0;
  return std::min(rows, limit::kJobs);
}

}  // namespace rackcast::readers
