#include "app/cli/terminal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "hardware_db/support/text.hpp"

namespace rackcast::cli {
namespace {

constexpr std::size_t kLineWidth = 100;

/// Returns the width of UTF-8 text in terminal columns. East Asian characters and emoji take two.
std::size_t display_width(std::string_view text) {
  std::size_t cells = 0;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if ((byte & 0xc0U) != 0x80U) cells += (byte >= 0xe3 && byte <= 0xed) || byte >= 0xf0 ? 2 : 1;
  }
  return cells;
}

}  // namespace

void print_table(const TextTable& table) {
  std::vector<std::vector<std::string>> rows = table.rows;
  if (!table.header.empty()) rows.insert(rows.begin(), table.header);
  std::vector<std::size_t> widths;
  for (auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = printable(row[column]);
      widths[column] = std::max(widths[column], display_width(row[column]));
    }
  }
  fmt::print("{}\n", printable(table.title));
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - display_width(row[column]), ' ');
      line +=
          (column == 0 ? "  " : "   ") + (table.aligns_right(column) ? padding + row[column] : row[column] + padding);
    }
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
  fmt::print("\n");
}

void print_paragraph(std::string_view text, std::string_view first_indent) {
  const std::string safe = printable(text);
  std::string line(first_indent);
  for (const auto word : split(safe, ' ')) {
    if (line.size() > first_indent.size() && display_width(line) + display_width(word) >= kLineWidth) {
      fmt::print("{}\n", line);
      line.assign(first_indent.size(), ' ');
    }
    line += line.size() > first_indent.size() ? " " : "";
    line += word;
  }
  fmt::print("{}\n", line);
}

void print_list(std::string_view title, const std::vector<std::string>& items) {
  if (items.empty()) return;
  fmt::print("{}\n", title);
  for (const std::string& item : items) print_paragraph(item, "  - ");
  fmt::print("\n");
}

void print_sparkline(const std::vector<double>& values) {
  static constexpr std::array kBars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const double highest = std::max(1e-9, std::ranges::max(values));
  std::string line;
  for (const double value : values)
    line += kBars.at(static_cast<std::size_t>(std::ceil(value / highest * (kBars.size() - 1))));
  fmt::print("  {}\n", line);
}

}  // namespace rackcast::cli
