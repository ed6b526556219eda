#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rackcast {

/// Named text values that a user typed: one row of a table, or the flags of a command. Names are in lower case with
/// underscores. An accessor returns nullopt for a missing or blank value, and throws an InputError that names the
/// column or flag for an invalid one.
class Fields {
 public:
  using Values = std::map<std::string, std::string, std::less<>>;

  /// `row` is the place to name in errors, as "FILE: line N". Leave it empty for command-line flags.
  explicit Fields(Values values, std::string row = {});

  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  [[nodiscard]] bool is_row() const { return !row_.empty(); }
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  [[nodiscard]] std::optional<double> number(std::string_view name, double least, double most) const;
  [[nodiscard]] std::optional<int> integer(std::string_view name, int least, int most) const;
  /// Returns the index of the value in `known`, ignoring case. An entry may list synonyms, as in "fsdp zero3".
  [[nodiscard]] std::optional<std::size_t> choice(std::string_view name, const std::vector<std::string>& known) const;

  /// Unwraps an accessor's result, and throws InputError if the value is missing.
  template <typename Value>
  [[nodiscard]] Value need(std::string_view name, std::optional<Value> value) const {
    if (!value) fail(name, "this is missing. Give a value.");
    return std::move(*value);
  }
  [[nodiscard]] int needed_integer(std::string_view name, int least, int most) const {
    return need(name, integer(name, least, most));
  }
  [[nodiscard]] std::string needed_text(std::string_view name) const { return need(name, text(name)); }

  void set(const std::string& name, const std::string& value) { values_[name] = value; }
  /// Throws an InputError that names the column or flag.
  [[noreturn]] void fail(std::string_view name, std::string_view cause_and_fix) const;

 private:
  Values values_;
  std::string row_;
};

/// A small CSV table with a header row.
struct FieldTable {
  std::vector<std::string> header;  ///< the column headings, as written in the file
  std::vector<std::vector<std::string>> cells;
  std::vector<Fields> rows;
};

/// Parses a CSV table and detects its delimiter. The header is the first line that has a column named in `landmarks`.
/// Throws InputError if there is no such line, or the table is malformed, empty or too large.
[[nodiscard]] FieldTable parse_table(std::string_view text, const std::string& file,
                                     const std::vector<std::string>& landmarks);

/// Converts a column heading to a field name: "Seq Len" becomes "seq_len".
[[nodiscard]] std::string field_name(std::string_view heading);
/// Converts a field name to a command-line flag: "seq_len" becomes "--seq-len".
[[nodiscard]] std::string flag_name(std::string_view field);

}  // namespace rackcast
