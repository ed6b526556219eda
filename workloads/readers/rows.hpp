#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace rackcast::readers {

/// Iterates over the lines of a text without copying it. To look ahead, advance a copy of the iterator.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// Advances to the next line. Returns false at the end of the text.
  bool next() {
    if (rest_.empty()) return false;
    const std::size_t end = std::min(rest_.find('\n'), rest_.size());
    line_ = rest_.substr(0, end);
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    ++number_;
    return true;
  }
  /// Appends the next line, with its line break, to the current one. Returns false at the end of the text.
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

/// Splits delimited rows whose cells may be in double quotes, as in RFC 4180.
class QuotedRow {
 public:
  explicit QuotedRow(char delimiter) : delimiter_(delimiter) {}

  /// Splits the current line, and consumes further lines while a quote is open. A quote that never closes is treated as
  /// plain text. The cells are trimmed, and stay valid until the next call.
  const std::vector<std::string_view>& split(Lines& lines);

 private:
  bool split_quoted(std::string_view row);

  char delimiter_;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;
};

/// Returns whether a line holds only blanks, quotes and delimiters, which is how spreadsheets write an empty row.
[[nodiscard]] bool is_empty_row(std::string_view line);

/// Normalises a column name to lower-case letters and digits, so that "Submit Time" equals "submit_time".
[[nodiscard]] std::string column_key(std::string_view name);

/// Returns an upper bound on the number of jobs in a text, for reserving memory.
[[nodiscard]] std::size_t most_rows(std::string_view text);

}  // namespace rackcast::readers
