#include "workloads/readers/csv/csv_layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "workloads/readers/slurm/sacct_rows.hpp"

namespace rackcast::readers {
namespace {

CsvLayout layout_without_header(const Source& source) {
  Lines first(source.text);
  while (first.next() && (is_empty_row(first.line()) || is_comment(first.line()))) {
  }
  const auto& names = source.options.columns;
  for (const char delimiter : {'\t', '|', ';', ',', ' '}) {
    Lines lines = first;
    if (QuotedRow(delimiter).split(lines).size() >= names.size()) {
      return {Lines(source.text), delimiter, names, {names, source.options.map}};
    }
  }
  source.out.at(first.number());
  source.out.fail(
      fmt::format("the row has fewer cells than the {} columns given. Name one for each cell.", names.size()));
}

/// Returns the layout if the current line is a usable header. Otherwise it may replace `best`, the closest so far.
std::optional<CsvLayout> layout_at(const Source& source, const Lines& lines, std::optional<CsvLayout>& best) {
  constexpr std::size_t kLongestHeader = 20'000;
  if (lines.line().size() > kLongestHeader || std::ranges::none_of(lines.line(), is_letter)) return std::nullopt;
  for (const char delimiter : {',', ';', '\t', '|', ' '}) {
    if (delimiter == ' ' && lines.line().find_first_of(",;\t|#") != std::string_view::npos) continue;
    CsvLayout layout{lines, delimiter, {}, {{}, {}}};
    QuotedRow row(delimiter);
    for (const auto cell : row.split(layout.lines)) layout.header.emplace_back(cell);
    layout.columns = {layout.header, source.options.map};
    if (layout.columns.complaint().empty()) return layout;
    if (delimiter == ' ' || is_comment(lines.line()) || layout.header.size() < 2) continue;
    // On a line that names no column, as in a file without a header, the delimiter that gives the most cells wins.
    const bool splits_better = best && best->lines.number() == layout.lines.number() &&
                               layout.columns.matched() == best->columns.matched() &&
                               layout.header.size() > best->header.size();
    if (!best || layout.columns.matched() > best->columns.matched() || splits_better) best = std::move(layout);
  }
  return std::nullopt;
}

/// Splits sacct's output as its reader does, which also knows the columns of an export without a header.
void preview_sacct(SacctRows sacct, std::size_t rows, Preview& preview) {
  preview.header = sacct.header();
  while (preview.rows.size() < rows && sacct.next() && sacct.header() == preview.header) {
    if (sacct.is_header()) continue;
    std::vector<std::string>& row = preview.rows.emplace_back(sacct.cells().begin(), sacct.cells().end());
    if (row.empty()) row.push_back(printable(sacct.text().substr(0, 300)));
    row.resize(preview.header.size());
  }
}

/// Splits rows that have no header. A comma is tried last, because sacct's lists of resources are full of them.
void preview_unnamed(const Source& source, std::size_t rows, Preview& preview) {
  constexpr std::string_view kDelimiters = "|\t;,";
  std::optional<QuotedRow> splitter;
  for (Lines lines(source.text); preview.rows.size() < rows && lines.next();) {
    if (is_empty_row(lines.line()) || is_comment(lines.line())) continue;
    if (!splitter) {
      const auto* used =
          std::ranges::find_if(kDelimiters, [&](char c) { return std::ranges::count(lines.line(), c) > 1; });
      splitter.emplace(used != kDelimiters.end() ? *used : ',');
    }
    const auto& cells = splitter->split(lines);
    preview.rows.emplace_back(cells.begin(), cells.end());
    preview.rows.back().resize(preview.rows.front().size());
  }
}

}  // namespace

bool is_comment(std::string_view line) { return line.starts_with('#') || line.starts_with("\"#"); }

bool CsvLayout::is_summary(const CsvRow& row) const {
  const auto first = std::ranges::find_if(row, [](std::string_view text) { return !text.empty(); });
  if (first == row.end() || first->size() > 12 || !is_letter(first->front())) return false;
  if (contains(cell(row, Field::kSubmit), ":")) return false;  // a row of totals has no time of day
  return contains(" total totals grandtotal subtotal sum average mean summe gesamt totaal jumlah ",
                  ' ' + column_key(*first) + ' ');
}

CsvLayout find_layout(const Source& source) {
  if (!source.options.columns.empty()) return layout_without_header(source);
  constexpr std::size_t kLinesToSearch = 200;
  std::optional<CsvLayout> best;
  for (Lines lines(source.text); lines.next() && lines.number() <= kLinesToSearch;) {
    if (auto layout = layout_at(source, lines, best)) return std::move(*layout);
  }
  if (!best) {
    source.out.fail(
        fmt::format("this is not a job log that Rackcast can read: sacct, SWF, PBS, Torque, LSF, Grid Engine or a CSV "
                    "table. If it has no header, name its columns with --columns. {}",
                    kSacctAdvice));
  }
  return std::move(*best);
}

std::optional<CsvLayout> later_layout(const Source& source, const Lines& lines, const CsvRow& row) {
  const auto is_value = [](std::string_view cell) { return !cell.empty() && is_digit(cell.front()); };
  if (std::ranges::any_of(row, is_value) || !source.options.columns.empty()) return std::nullopt;
  std::optional<CsvLayout> unusable;
  return layout_at(source, lines, unusable);
}

void preview_table(const Source& source, std::size_t rows, Preview& preview) {
  if (auto sacct = SacctRows::open(source.text, source.options.columns))
    return preview_sacct(std::move(*sacct), rows, preview);
  CsvLayout layout = find_layout(source);
  if (source.options.columns.empty() && !layout.columns.complaint().empty()) {
    preview_unnamed(source, rows, preview);
    const auto is_value = [](const std::string& cell) { return !cell.empty() && is_digit(cell.front()); };
    if (!preview.rows.empty() && std::ranges::count_if(preview.rows.front(), is_value) > 1) return;
    preview.rows.clear();
  }
  preview.header = layout.header;
  const std::vector<std::string> fields = mappable_fields();
  for (std::size_t field = 0; field < kFieldCount && preview.format == "csv"; ++field) {
    if (const auto& column = layout.columns[static_cast<Field>(field)])
      preview.columns[fields[field]] = layout.header[column->index];
  }
  QuotedRow splitter(layout.delimiter);
  while (preview.rows.size() < rows && layout.lines.next()) {
    if (is_empty_row(layout.lines.line())) continue;
    const auto& cells = splitter.split(layout.lines);
    preview.rows.emplace_back(cells.begin(), cells.end()).resize(layout.header.size());
  }
}

}  // namespace rackcast::readers
