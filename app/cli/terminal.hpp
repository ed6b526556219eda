#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hardware_db/support/text_table.hpp"

// Prints results to standard output. Control characters in users' text are replaced.
namespace rackcast::cli {

/// Prints a table with aligned columns, followed by a blank line.
void print_table(const TextTable& table);
/// Prints text wrapped at 100 columns. Later lines are indented by the width of `first_indent`.
void print_paragraph(std::string_view text, std::string_view first_indent = "");
/// Prints a titled, bulleted list. Prints nothing if there are no items.
void print_list(std::string_view title, const std::vector<std::string>& items);
/// Prints a one-line bar chart, scaled from zero to the largest value.
void print_sparkline(const std::vector<double>& values);

}  // namespace rackcast::cli
