#include "simcore/scheduling/slurm/sacctmgr_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/readers/rows.hpp"

namespace rackcast::slurm {
namespace {

struct TableHeader {
  std::vector<std::string> names;
  char delimiter = '|';
};

/// Splits a line. sacctmgr quotes no cell, but a spreadsheet may.
std::vector<std::string> cells_of(readers::Lines& lines, char delimiter) {
  readers::QuotedRow quoted(delimiter);
  const std::vector<std::string_view> cells =
      delimiter == '|' && !lines.line().starts_with('"') ? split(lines.line(), '|') : quoted.split(lines);
  return {cells.begin(), cells.end()};
}

/// Advances to the header, past a title or a shell's prompt.
std::optional<TableHeader> find_header(readers::Lines& lines, const std::vector<std::string>& needed) {
  constexpr std::size_t kLinesToSearch = 30;
  const auto is_needed = [&](const std::string& name) {
    return std::ranges::count(needed, readers::column_key(name), readers::column_key) > 0;
  };
  while (lines.next() && lines.number() <= kLinesToSearch) {
    for (const char delimiter : {'|', ';', '\t', ','}) {
      readers::Lines trial = lines;
      if (auto names = cells_of(trial, delimiter); std::ranges::any_of(names, is_needed))
        return TableHeader{std::move(names), delimiter};
    }
  }
  return std::nullopt;
}

}  // namespace

std::string_view value_of(const Statement& row, std::string_view key) {
  const Setting* found = find_setting(row, key);
  return found == nullptr ? "" : std::string_view(found->value);
}

std::vector<Statement> read_table(const std::filesystem::path& file, const std::vector<std::string>& needed,
                                  const char* subject, const std::string& cluster) {
  const std::string text = decode_text(read_file(file));
  const std::string advice = fmt::format("Export it with: sacctmgr -P show {} > {}", subject, file.filename().string());
  readers::Lines lines(text);
  const auto header = find_header(lines, needed);
  if (!header) {
    throw InputError(file.string(),
                     fmt::format("the first line is not a header with the column {}. {}", needed.front(), advice));
  }
  const std::vector<std::string>& names = header->names;
  const auto reason = std::ranges::find(names, "reason", readers::column_key) - names.begin();
  std::vector<Statement> rows;
  while (lines.next()) {
    if (readers::is_empty_row(lines.line())) continue;
    const std::string place = fmt::format("{}: line {}", file.string(), lines.number());
    std::vector<std::string> cells = cells_of(lines, header->delimiter);
    if (cells == names) continue;  // two exports were joined
    // An administrator's reason may hold the delimiter, which sacctmgr does not escape.
    if (reason < std::ssize(names) && cells.size() > names.size())
      cells.erase(cells.begin() + reason + 1, cells.begin() + reason + 1 + (std::ssize(cells) - std::ssize(names)));
    if (cells.size() != names.size()) {
      throw InputError(
          place, fmt::format("this row has {} fields, but the header has {}. {}", cells.size(), names.size(), advice));
    }
    Statement& row = rows.emplace_back();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string key = readers::column_key(names[i]);
      const std::string value(trimmed(cells[i]));
      if (!value.empty())
        row.push_back({std::string(trimmed(names[i])), key, key == "account" ? cells[i] : value, place});
    }
    if (row.empty()) rows.pop_back();
  }
  const auto is_ours = [&](const Statement& row) { return lowercase(value_of(row, "cluster")) == lowercase(cluster); };
  if (std::ranges::any_of(rows, is_ours)) std::erase_if(rows, std::not_fn(is_ours));
  return rows;
}

}  // namespace rackcast::slurm
