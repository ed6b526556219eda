#include "app/cli/flags.hpp"

#include <fmt/core.h>

#include "app/cli/manual.hpp"
#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"
#include "resources/resources.hpp"

namespace rackcast::cli {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): commands nest two deep
CommandHelp describe(const CLI::App& command) {
  CommandHelp help{command.get_name(), command.get_description(), command.get_footer()};
  for (const CLI::Option* option : command.get_options()) {
    const auto& names = option->get_lnames();
    help.options.push_back({names.empty() ? option->get_name() : "--" + names.front(),
                            option->get_items_expected_max() == 0 ? "" : option->get_type_name(),
                            option->get_description(), option->get_default_str(), option->get_required()});
  }
  for (const CLI::App* inner : command.get_subcommands({})) {
    if (!inner->get_group().empty()) help.commands.push_back(describe(*inner));
  }
  return help;
}

}  // namespace

CLI::Validator between(double least, double most) {
  return {[=](const std::string& text) {
            const auto value = to_number(text);
            const bool inside = value && *value >= least && *value <= most;
            return inside ? "" : fmt::format("found {}. Give a number from {} to {}.", in_quotes(text), least, most);
          },
          ""};
}

void add_output_flags(CLI::App& command, Arguments& a, bool takes_long) {
  command.add_flag("--json", a.json, "Print JSON in place of tables");
  if (takes_long)
    command.add_flag("--progress", a.progress,
                     "Write \"progress PERCENT\" lines to standard error, for a program to read");
}

void add_profile_option(CLI::App& command, Arguments& a) {
  command
      .add_option("--profile", a.profiles, "Use the measured values of a profile from \"calibrate\"; may be repeated")
      ->allow_extra_args(false)
      ->type_name("FILE");
}

std::string word_list(std::string title, const std::vector<std::string>& words) {
  constexpr std::size_t kWidth = 96;
  std::size_t column = kWidth;
  for (const std::string& word : words) {
    if (column + word.size() > kWidth) {
      title += "\n ";
      column = 0;
    }
    title += ' ' + word;
    column += word.size() + 1;
  }
  return title;
}

int run_command_line(int argc, char** argv) {
  CLI::App app("Rackcast: which GPU cluster to buy, or whether to rent, from the jobs that people really ran.",
               "rackcast");
  app.set_version_flag("--version", fmt::format("rackcast {}", version()));
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(32);
  Arguments arguments;
  Commands commands;
  add_trace_commands(app, arguments, commands);
  add_plan_commands(app, arguments, commands);
  add_hardware_commands(app, arguments, commands);
  app.footer(
      "Start with \"rackcast compare\". \"rackcast COMMAND --help\" explains a command.\n"
      "Exit status: 0 for success, 2 for bad input, 1 for anything else.");

  // These two serve the package, and take words that are not theirs to parse.
  const std::string_view first = argc > 1 ? argv[1] : "-";
  if (first == "--man-page" || first == "--complete") {
    const CommandHelp help = describe(app);
    fmt::print("{}", first == "--man-page" ? man_page(help) : completions(help, {argv + 2, argv + argc}));
    return 0;
  }
  std::vector<std::string> names;
  std::ranges::transform(app.get_subcommands({}), std::back_inserter(names),
                         [](const CLI::App* command) { return command->get_name(); });
  if (!first.starts_with('-') && std::ranges::count(names, first) == 0)
    throw InputError(unknown("command", first, names));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    const auto chosen = app.get_subcommands();
    throw InputError(fmt::format("{}\nSee rackcast {}--help.", error.what(),
                                 chosen.empty() ? "" : chosen.front()->get_name() + ' '));
  }
  // Those two make folders, in which the output may be meant to lie.
  if (const auto& out = arguments.out; out && !arguments.work_dir && !arguments.cache)
    require_writable(out->ends_with('/') ? *out + "page-001.png" : *out);
  for (const auto& [command, action] : commands) {
    if (command->parsed()) return action(arguments);
  }
  fmt::print(stderr, "{}", app.help());
  return 2;
}

}  // namespace rackcast::cli
