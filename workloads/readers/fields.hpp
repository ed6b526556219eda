#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rackcast {

/// Named values as someone typed them: a row of a table, or the flags of a command. Names are lower case with
/// underscores. A blank value counts as absent. Each accessor throws InputError, naming the place.
class Fields {
 public:
  using Values = std::map<std::string, std::string, std::less<>>;

  /// `row` is "FILE: line N", or empty for flags.
  explicit Fields(Values values, std::string row = {});

  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  [[nodiscard]] bool is_row() const { return !row_.empty(); }
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  [[nodiscard]] std::optional<double> number(std::string_view name, double least, double most) const;
  [[nodiscard]] std::optional<int> integer(std::string_view name, int least, int most) const;
  /// The index of the value among `known`, whatever its case. An entry may list synonyms, as in "fsdp zero3".
  [[nodiscard]] std::optional<std::size_t> choice(std::string_view name, const std::vector<std::string>& known) const;

  /// The value, where it is present.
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
  [[noreturn]] void fail(std::string_view name, std::string_view cause_and_fix) const;

 private:
  Values values_;
  std::string row_;
};

/// A small CSV table with a header, as spreadsheets save it.
struct FieldTable {
  std::vector<std::string> header;  ///< as written
  std::vector<std::vector<std::string>> cells;
  std::vector<Fields> rows;
};

/// The header is the first line with a column called one of `landmarks`. Throws InputError.
[[nodiscard]] FieldTable parse_table(std::string_view text, const std::string& file,
                                     const std::vector<std::string>& landmarks);

/// "Seq Len" is "seq_len".
[[nodiscard]] std::string field_name(std::string_view heading);
/// "seq_len" is "--seq-len".
[[nodiscard]] std::string flag_name(std::string_view field);

}  // namespace rackcast
