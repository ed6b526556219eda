#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace rackcast::readers {

/// Walks a text line by line. Copy it to look ahead.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// False at the end of the text.
  bool next() {
    if (rest_.empty()) return false;
    const std::size_t end = std::min(rest_.find('\n'), rest_.size());
    line_ = rest_.substr(0, end);
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    ++number_;
    return true;
  }
  /// Makes the next line part of this one, with the line break between them.
  bool extend() {
    const char* begin = std::to_address(line_.begin());
    if (!next()) return false;
    line_ = {begin, std::to_address(line_.end())};
    return true;
  }
  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] bool is_last() const { return rest_.empty(); }

 private:
  std::string_view rest_;
  std::string_view line_;
  std::size_t number_ = 0;
};

/// Splits rows whose cells may stand in double quotes, as RFC 4180 has them.
class QuotedRow {
 public:
  explicit QuotedRow(char delimiter) : delimiter_(delimiter) {}

  /// Splits the current line, extending it while a quote is open. A quote that never closes is taken as plain text.
  /// The cells are trimmed, and last until the next call.
  const std::vector<std::string_view>& split(Lines& lines);

 private:
  bool split_quoted(std::string_view row);

  char delimiter_;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;
};

/// True for a line with nothing but blanks, quotes and delimiters, as spreadsheets write for an empty row.
[[nodiscard]] bool is_empty_row(std::string_view line);

/// A column name in lower case with only its letters and digits, so that "Submit Time" equals "submit_time".
[[nodiscard]] std::string column_key(std::string_view name);

/// An upper bound on a text's rows, to reserve for.
[[nodiscard]] std::size_t most_rows(std::string_view text);

}  // namespace rackcast::readers
