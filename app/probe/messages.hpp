#pragma once

#include <string>
#include <vector>

namespace probe {

/// Writes progress and errors to standard error, as text or as the JSON lines that `rackcast` writes too.
class Messages {
 public:
  /// Looks for `--messages json` in the arguments before they are parsed, so that usage errors have that format too.
  /// With JSON, SIGINT, SIGTERM and SIGHUP are reported before they end the program.
  explicit Messages(const std::vector<std::string>& arguments);

  /// Reports the share of the work that is done, from 0 to 1, and the test that is running.
  void progress(double share, const std::string& activity) const;
  /// Erases the progress line from a terminal.
  void end_progress() const;
  /// Writes text that is neither progress nor an error. It must end in a newline.
  void info(const std::string& text) const;
  void error(const std::string& text) const;
  /// Tells a reader of JSON lines that the program ran to its end, so that its output is complete.
  void done(int status) const;

 private:
  bool json_ = false;
  bool terminal_;
};

}  // namespace probe
