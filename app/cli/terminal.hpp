#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "simcore/reports/report.hpp"

namespace rackcast::cli {

/// With a blank line after it. Users' text is shown without its control characters.
void print_table(const TextTable& table);
/// Wrapped to the width of a terminal.
void print_paragraph(std::string_view text, std::string_view first_indent = "");
void print_list(std::string_view title, const std::vector<std::string>& items);
/// One line of bars, from nothing to the largest value.
void print_sparkline(const std::vector<double>& values);
/// To standard error.
void print_warnings(const std::vector<std::string>& warnings);

/// Draws a bar on standard error where that is a terminal, and clears it at the end. With `as_lines`, writes
/// "progress 42" lines for another program instead.
class ProgressBar {
 public:
  explicit ProgressBar(bool as_lines);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double share);

 private:
  bool as_lines_;
  bool draws_;
  int shown_ = -1;
};

}  // namespace rackcast::cli
