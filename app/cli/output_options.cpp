#include "app/cli/output_options.hpp"

#include <fmt/core.h>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "simcore/planning/plan/saving.hpp"

namespace rackcast::cli {

void add_json_flag(CLI::App& command, bool& json) { command.add_flag("--json", json, "Print JSON instead of tables"); }

void add_progress_flag(CLI::App& command, bool& progress) {
  command.add_flag("--progress", progress, "Write \"progress PERCENT\" lines to standard error");
}

CLI::Option* OutputFile::add_flag(CLI::App& command, const std::string& placeholder, const std::string& help) {
  return add_value(command, "--out", placeholder, path, help);
}

void OutputFile::check(const std::vector<std::filesystem::path>& inputs) const {
  if (!path) return;
  refuse_to_overwrite(*path, inputs);
  require_writable(*path);
}

void OutputFile::check(const Plan& plan, const std::optional<std::string>& plan_name) const {
  if (!path) return;
  refuse_to_overwrite(*path, plan, plan_name == "-" ? os::standard_input_file().string() : plan_name.value_or(""));
  require_writable(*path);
}

void OutputFile::check_is_new() const {
  if (std::error_code absent; path && std::filesystem::is_regular_file(*path, absent))
    throw InputError(*path, "this file already exists, and may be a plan that you have edited. Choose another name.");
  check();
}

void OutputFile::write_or_print(std::string_view text) const {
  path ? write_file(*path, text) : fmt::print("{}", text);
}

void create_folder(const std::filesystem::path& folder, std::string_view flag) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw InputError(folder.string(),
                     fmt::format("this folder cannot be created ({}). Give {} another one.", error.message(), flag));
  }
}

}  // namespace rackcast::cli
