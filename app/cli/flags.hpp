#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/commands.hpp"

namespace rackcast::cli {

using Commands = std::vector<std::pair<CLI::App*, int (*)(const Arguments&)>>;

/// CLI11's own range lets NaN through, and prints its bounds with six decimals.
[[nodiscard]] CLI::Validator between(double least, double most);
void add_output_flags(CLI::App& command, Arguments& a, bool takes_long);
void add_profile_option(CLI::App& command, Arguments& a);

/// Those that simulate a plan's candidates.
void add_plan_commands(CLI::App& app, Arguments& a, Commands& commands);

}  // namespace rackcast::cli
