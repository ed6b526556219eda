#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rackcast::slurm {

/// One Key=Value pair of slurm.conf, or one cell of a sacctmgr table.
struct Setting {
  std::string name;  ///< as written
  std::string key;   ///< in lower case
  std::string value;
  std::string place;  ///< file and line

  [[noreturn]] void fail(std::string_view cause_and_fix) const;
  [[nodiscard]] double number(double least = 0, double most = 1e10) const;
  /// Returns whether the value is `word`, or a comma-separated list that has it. Give the word in lower case.
  [[nodiscard]] bool has(std::string_view word) const;
  /// Expands the value as a host list. Throws InputError if it is none.
  [[nodiscard]] std::vector<std::string> hosts() const;
  [[nodiscard]] std::string text() const { return name + '=' + value; }
};

/// The Key=Value pairs of one line.
using Statement = std::vector<Setting>;

/// Returns the first setting with that key, which is in lower case, or else null.
[[nodiscard]] const Setting* find_setting(const Statement& statement, std::string_view key);

/// Reads the lines of slurm.conf, dropping comments, joining continued lines and expanding includes in place. Throws
/// InputError for a missing include, since it may define nodes.
[[nodiscard]] std::vector<Statement> read_statements(const std::filesystem::path& file);
/// Works as `read_statements`, for a file whose decoded text has already been read.
[[nodiscard]] std::vector<Statement> parse_statements(std::string_view text, const std::filesystem::path& file);

/// Lists the files that `read_statements` reads or looks for, starting with `file` itself. Missing files and malformed
/// lines are skipped, and throw nothing.
[[nodiscard]] std::vector<std::filesystem::path> conf_files(const std::filesystem::path& file);

}  // namespace rackcast::slurm
