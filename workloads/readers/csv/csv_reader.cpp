// Reads any delimited table of jobs, as a script or a spreadsheet saves it.
#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/large.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/readers/csv/count_names.hpp"
#include "workloads/readers/csv/csv_rows.hpp"

namespace rackcast::readers {
namespace {

/// Drops a count that was inferred from its name if its first value is no number, as with a list of nodes.
void drop_false_counts(const Source& source, CsvLayout& layout) {
  for (const Field field : {Field::kNodes, Field::kGpus, Field::kCpus}) {
    const Column column = layout.columns[field].value_or(Column{});
    if (!column.is_inferred) continue;
    bool is_count = !column.is_per_node || layout.columns[Field::kNodes];
    scan_rows(source, layout, [&](const CsvRow& row) {
      const std::string_view cell = layout.cell(row, field);
      if (is_blank(cell)) return true;
      is_count &= source.cells.number(cell).has_value();
      return false;
    });
    if (!is_count) layout.columns.drop(field);
  }
}

void warn_of_unread_gpus(const CsvLayout& layout, TraceBuilder& out) {
  const bool reads_gpus = layout.columns[Field::kGpus] || layout.columns[Field::kGpuShare];
  std::vector<std::string> unread;
  for (std::size_t index = 0; index < layout.header.size(); ++index) {
    const std::string& name = layout.header[index];
    // Beside a count that is read, only GPUs of another make or MIG slices would add to it.
    const bool adds_gpus = contains(name, ".com/") || contains(lowercase(name), "mig");
    if (!layout.columns.reads(index) && may_count_gpus(name) && (!reads_gpus || adds_gpus))
      unread.push_back(in_quotes(name));
  }
  if (unread.empty()) return;
  out.warn(fmt::format("{} may count GPUs, but {} not read. {}", listed(unread, "and"),
                       unread.size() == 1 ? "was" : "were",
                       reads_gpus ? "Add each job's GPUs up in one column"
                                  : "Name the column of each job's total with --map gpus=COLUMN"));
}

/// Reads the rows below one header. Returns the layout of the next header, if there is one.
std::optional<CsvLayout> read_section(const Source& source, CsvLayout& layout) {
  TraceBuilder& out = source.out;
  if (layout.delimiter == ';') source.cells.doubt_points();
  drop_false_counts(source, layout);
  warn_of_unread_gpus(layout, out);
  CsvRowReader reader(source, layout);
  QuotedRow splitter(layout.delimiter);
  const std::size_t width = layout.header.size();
  std::optional<CsvLayout> next;
  for (Lines lines = layout.lines; !next && lines.next();) {
    if (is_empty_row(lines.line())) continue;
    out.at(lines.number());
    const CsvRow& row = splitter.split(lines);
    if (is_comment(lines.line()) && row.size() != width) continue;
    const bool overflows = std::any_of(row.begin() + static_cast<std::ptrdiff_t>(std::min(width, row.size())),
                                       row.end(), [](std::string_view cell) { return !cell.empty(); });
    const bool is_short = row.size() < width && !layout.header[row.size()].empty();
    next = later_layout(source, lines, row);
    if (next || std::ranges::equal(row, layout.header)) {
      out.skip(kRepeatedHeader);
    } else if (layout.is_summary(row)) {
      out.skip("row of totals");
    } else if (overflows) {
      out.reject("more cells than the header", lines.line());
    } else if (is_short && lines.is_last() && !source.text.ends_with('\n')) {
      out.reject(kCutShort, lines.line());
    } else {
      const std::size_t jobs = out.trace().jobs.size();
      reader.read(row);
      if (is_short && out.trace().jobs.size() > jobs)
        out.note("a row with fewer cells than the header was read as if its last cells were empty");
    }
  }
  reader.finish();
  return next;
}

}  // namespace

void read_csv(const Source& source) {
  TraceBuilder& out = source.out;
  std::optional<CsvLayout> layout = find_layout(source);
  out.at(layout->lines.number());
  if (!layout->columns.complaint().empty()) {
    out.fail(fmt::format("{} If the file has no header, name its columns with --columns. Is it from Slurm? {}",
                         layout->columns.complaint(), kSacctAdvice));
  }
  reserve_large(out.trace().jobs, most_rows(source.text));
  while (layout) layout = read_section(source, *layout);
}

}  // namespace rackcast::readers
