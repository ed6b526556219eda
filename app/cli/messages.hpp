#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hardware_db/support/progress.hpp"
#include "simcore/planning/results/finished_year.hpp"

// Writes progress, warnings and errors to standard error, as text or as the JSON lines that docs/limits.md describes.
namespace rackcast::cli {

inline constexpr const char* kMessagesFlag = "--messages";

/// Selects the message format from the program's arguments, and installs the message for interruptions. It runs before
/// the parser, so that usage errors have the requested format too.
void set_up_messages(const std::vector<std::string_view>& arguments);

[[nodiscard]] bool messages_are_json();

void print_warnings(const std::vector<std::string>& warnings);
void print_error(std::string_view text);

/// Tells a reader of JSON lines that the command ran to its end, so that its standard output is complete.
void print_done(int status);

/// Reports the progress of a command. It writes JSON lines if those were requested, or else "progress 42" lines if
/// `as_lines` is set, or else draws a bar if standard error is a terminal.
class ProgressReporter {
 public:
  explicit ProgressReporter(bool as_lines);
  ProgressReporter(const ProgressReporter&) = delete;
  ProgressReporter& operator=(const ProgressReporter&) = delete;
  ~ProgressReporter();

  /// Returns the function to pass to a simulation. It must not outlive this object.
  [[nodiscard]] Progress callback();
  /// Returns the function that shows finished years, or none if nobody would see them. It must not outlive this object.
  [[nodiscard]] YearListener year_listener();
  /// Reports that the work is done, and erases the bar. Call it before printing results.
  void finish();

 private:
  void show(double share, const Stage& stage);
  void draw_bar() const;
  void erase_bar();

  bool as_lines_;
  bool draws_bar_;
  int shown_percent_ = -1;
  Stage shown_stage_;
};

}  // namespace rackcast::cli
