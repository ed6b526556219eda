#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/cli/flags.hpp"
#include "simcore/planning/plan/plan.hpp"

// The flags that say where a command's output goes, and in what form.
namespace rackcast::cli {

void add_json_flag(CLI::App& command, bool& json);
void add_progress_flag(CLI::App& command, bool& progress);

/// The file that `--out` names. A command calls one of the checks before it starts its work. Each check does nothing
/// if the flag was not given, and throws InputError if the file must not or cannot be written.
struct OutputFile {
  std::optional<std::string> path;

  CLI::Option* add_flag(CLI::App& command, const std::string& placeholder,
                        const std::string& help = "Write to this file instead of standard output");

  /// Checks that the file is writable, and is neither one of `inputs` nor the personal catalogue.
  void check(const std::vector<std::filesystem::path>& inputs = {}) const;
  /// Checks the file against all that a plan reads. `plan_name` is the plan's file, or "-" for standard input.
  void check(const Plan& plan, const std::optional<std::string>& plan_name) const;
  /// Checks that the file does not exist yet. Commands that write a plan use it, since users edit their plans.
  void check_is_new() const;

  /// Writes the text to the file, or to standard output if the flag was not given.
  void write_or_print(std::string_view text) const;
};

/// Creates the folder that a flag names, with its parents. Throws InputError.
void create_folder(const std::filesystem::path& folder, std::string_view flag);

}  // namespace rackcast::cli
