#pragma once

#include <string>
#include <vector>

// The man page and shell completion. Both come from the flags themselves, so neither can fall behind.
namespace rackcast::cli {

struct OptionHelp {
  std::string name;   ///< "--out", or "PLAN" for one that is known by its place
  std::string value;  ///< what it takes, as in "FILE"; empty for a plain flag
  std::string help, usual;
  bool required = false;
};

struct CommandHelp {
  std::string name, summary, footer;
  std::vector<OptionHelp> options;
  std::vector<CommandHelp> commands;
};

/// In roff.
[[nodiscard]] std::string man_page(const CommandHelp& program);

/// A line for each word that the last of `words` may become. None where the shell should offer files.
[[nodiscard]] std::string completions(const CommandHelp& program, const std::vector<std::string>& words);

}  // namespace rackcast::cli
