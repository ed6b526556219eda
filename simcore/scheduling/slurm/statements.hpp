#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rackcast::slurm {

struct Setting {
  std::string name;  ///< as written
  std::string key;   ///< in lower case
  std::string value;
  std::string place;  ///< file and line

  [[noreturn]] void fail(std::string_view cause_and_fix) const;
  [[nodiscard]] double number(double least = 0, double most = 1e10) const;
  /// Whether the value is this word, or a comma-separated list that holds it. Give the word in lower case.
  [[nodiscard]] bool has(std::string_view word) const;
  [[nodiscard]] std::string text() const { return name + '=' + value; }
};

/// The Key=Value pairs of one line.
using Statement = std::vector<Setting>;

/// The lines of slurm.conf, with comments dropped, continued lines joined and includes read in place. An include that
/// is not there is an error, since it may hold nodes.
[[nodiscard]] std::vector<Statement> read_statements(const std::filesystem::path& file);

/// Lists the files that `read_statements` reads or looks for, starting with `file` itself. Missing files and malformed
/// lines are skipped, and throw nothing.
[[nodiscard]] std::vector<std::filesystem::path> conf_files(const std::filesystem::path& file);

}  // namespace rackcast::slurm
