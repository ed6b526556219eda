#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/commands.hpp"

namespace rackcast::cli {

using Commands = std::vector<std::pair<CLI::App*, int (*)(const Arguments&)>>;

/// CLI11's own range lets NaN through, and prints its bounds with six decimals.
[[nodiscard]] CLI::Validator between(double least, double most);
void add_output_flags(CLI::App& command, Arguments& a, bool takes_long);
void add_profile_option(CLI::App& command, Arguments& a);

/// For a help text: the words after a title, wrapped and indented.
[[nodiscard]] std::string word_list(std::string title, const std::vector<std::string>& words);

void add_trace_commands(CLI::App& app, Arguments& a, Commands& commands);
/// Those that take a plan, or say how to write one.
void add_plan_commands(CLI::App& app, Arguments& a, Commands& commands);
/// Those about the catalogue, and about how fast hardware is.
void add_hardware_commands(CLI::App& app, Arguments& a, Commands& commands);

}  // namespace rackcast::cli
