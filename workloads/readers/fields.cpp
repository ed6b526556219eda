#include "workloads/readers/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/readers/cell_reader.hpp"
#include "workloads/readers/rows.hpp"

namespace rackcast {
namespace {

/// Moves `lines` to the header, and returns its delimiter.
std::optional<char> find_header(readers::Lines& lines, const std::vector<std::string>& landmarks) {
  constexpr std::size_t kLinesToSearch = 20;
  while (lines.next() && lines.number() <= kLinesToSearch) {
    for (const char delimiter : {',', ';', '\t', '|'}) {
      readers::Lines trial = lines;
      readers::QuotedRow row(delimiter);
      const auto& cells = row.split(trial);
      const auto is_landmark = [&](std::string_view cell) {
        return std::ranges::count(landmarks, field_name(cell)) > 0;
      };
      if (cells.size() > 1 && std::ranges::any_of(cells, is_landmark)) return delimiter;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string field_name(std::string_view heading) {
  std::string name = lowercase(trimmed(heading));
  std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '-'; }, '_');
  return name;
}

std::string flag_name(std::string_view field) {
  std::string flag = "--" + std::string(field);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

Fields::Fields(Values values, std::string row) : values_(std::move(values)), row_(std::move(row)) {
  std::erase_if(values_, [](const auto& entry) { return trimmed(entry.second).empty(); });
}

void Fields::fail(std::string_view name, std::string_view cause_and_fix) const {
  throw InputError(is_row() ? fmt::format("{}, column {}", row_, name) : flag_name(name), cause_and_fix);
}

std::optional<std::string> Fields::text(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::nullopt : std::optional<std::string>(trimmed(found->second));
}

std::optional<double> Fields::number(std::string_view name, double least, double most) const {
  const auto written = text(name);
  if (!written) return std::nullopt;
  std::string plain = *written;
  // Treat a comma as a decimal mark, unless it could also be a thousands separator.
  if (const std::size_t comma = plain.find(','); comma != std::string::npos && plain.size() - comma != 4)
    plain[comma] = '.';
  const auto value = to_number(plain);
  if (!value || *value < least || *value > most) {
    fail(name, fmt::format("found {}. Give a number from {} to {}, with no unit and no thousands separator.",
                           in_quotes(*written), least, most));
  }
  return value;
}

std::optional<int> Fields::integer(std::string_view name, int least, int most) const {
  const auto value = number(name, least, most);
  if (!value) return std::nullopt;
  const std::string written = needed_text(name);
  if (*value != std::floor(*value) || written.ends_with(".000"))
    fail(name, fmt::format("found {}. Give a whole number, with no thousands separator.", in_quotes(written)));
  return static_cast<int>(*value);
}

std::optional<std::size_t> Fields::choice(std::string_view name, const std::vector<std::string>& known) const {
  const auto written = text(name);
  if (!written) return std::nullopt;
  std::vector<std::string> names;
  for (const std::string& entry : known) {
    for (const std::string_view synonym : split(entry, ' ')) {
      if (readers::column_key(synonym) == readers::column_key(*written)) return names.size();
    }
    names.emplace_back(split_once(entry, ' ').first);
  }
  fail(name, unknown("value", *written, names));
}

FieldTable parse_table(std::string_view text, const std::string& file, const std::vector<std::string>& landmarks) {
  readers::Lines lines(text);
  const auto delimiter = find_header(lines, landmarks);
  if (!delimiter) {
    throw InputError(file, fmt::format("no header with a column {} was found. Use a CSV file that names its columns.",
                                       listed(landmarks, "or")));
  }
  readers::QuotedRow splitter(*delimiter);
  FieldTable table;
  std::vector<std::string> names;
  const auto& headings = splitter.split(lines);
  std::size_t rows = 0;
  for (readers::Lines ahead = lines; ahead.next();) rows += readers::is_empty_row(ahead.line()) ? 0 : 1;
  if (headings.size() > limit::kColumns || rows * headings.size() > limit::kCells)
    throw InputError(file, fmt::format("has more than {} or {}. Keep only what is needed.",
                                       counted(limit::kColumns, "column"), counted(limit::kCells, "cell")));
  for (const std::string_view heading : headings) {
    if (!heading.empty() && std::ranges::count(names, field_name(heading)) > 0)
      throw InputError(file, fmt::format("the column {} appears twice. Keep one.", in_quotes(heading)));
    table.header.emplace_back(heading);
    names.push_back(field_name(heading));
  }
  while (lines.next()) {
    const bool is_comment = lines.line().starts_with('#') && lines.line().find(*delimiter) == std::string_view::npos;
    if (is_comment || readers::is_empty_row(lines.line())) continue;
    const std::string place = fmt::format("{}: line {}", file, lines.number());
    const auto& row = splitter.split(lines);
    std::vector<std::string>& cells = table.cells.emplace_back(row.begin(), row.end());
    while (cells.size() > names.size() && cells.back().empty()) cells.pop_back();
    if (cells.size() > names.size())
      throw InputError(place, "there are more cells than columns. Put text with a separator in double quotes.");
    cells.resize(names.size());
    Fields::Values values;
    for (std::size_t column = 0; column < names.size(); ++column) {
      const std::string& cell = cells[column];
      if (lowercase(cell) == "none" || !readers::is_blank(cell)) values[names[column]] = cell;
    }
    table.rows.emplace_back(std::move(values), place);
  }
  if (table.rows.empty()) throw InputError(file, "it has a header but no rows. Add at least one.");
  return table;
}

}  // namespace rackcast
