#pragma once

#include <string>
#include <vector>

// Generates the man page and shell completions from the declared flags, so that both stay up to date.
namespace rackcast::cli {

struct OptionHelp {
  std::string name;   ///< "--out" for a flag, or "PLAN" for a positional argument
  std::string value;  ///< the placeholder of its value, such as "FILE"; empty if it takes none
  std::string help, default_value;
  bool required = false;
};

struct CommandHelp {
  std::string name, summary, footer;
  std::vector<OptionHelp> options;
  std::vector<CommandHelp> commands;
};

/// Returns the man page as roff source.
[[nodiscard]] std::string man_page(const CommandHelp& program);

/// Returns the completions of the last of `words`, one per line. Returns none where the shell should offer files.
[[nodiscard]] std::string completions(const CommandHelp& program, const std::vector<std::string>& words);

}  // namespace rackcast::cli
