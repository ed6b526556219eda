#include "app/cli/command.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands/commands.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/manual.hpp"
#include "app/cli/messages.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/text.hpp"
#include "resources/resources.hpp"

namespace rackcast::cli {
namespace {

struct DeclaredCommand {
  CLI::App* parser = nullptr;
  Command command;
  Action action;
};

// NOLINTNEXTLINE(misc-no-recursion): commands nest two deep
CommandHelp help_of(const CLI::App& command) {
  CommandHelp help{command.get_name(), command.get_description(), command.get_footer()};
  for (const CLI::Option* option : command.get_options()) {
    const auto& names = option->get_lnames();
    help.options.push_back({names.empty() ? option->get_name() : "--" + names.front(),
                            option->get_items_expected_max() == 0 ? "" : option->get_type_name(),
                            option->get_description(), option->get_default_str(), option->get_required()});
  }
  for (const CLI::App* inner : command.get_subcommands({})) {
    if (!inner->get_group().empty()) help.commands.push_back(help_of(*inner));
  }
  return help;
}

/// Makes the parser accept, validate and document `--messages`. `main` acts on the flag before parsing starts.
void add_messages_flag(CLI::App& parser) {
  parser.add_option(kMessagesFlag)
      ->description("Format of progress, warnings and errors on standard error (default: text)")
      ->check(one_of({"text", "json"}))
      ->type_name("text|json");
}

std::vector<DeclaredCommand> declare_commands(CLI::App& app) {
  // All parsers are created before any is set up, because a new parser inherits its parent's footer.
  std::vector<DeclaredCommand> commands;
  for (const auto make : kCommands) {
    const Command command = make();
    const auto [first, second] = split_once(command.name, ' ');
    CLI::App* parent = second.empty() ? &app : app.get_subcommand(std::string(first));
    commands.push_back(
        {parent->add_subcommand(std::string(second.empty() ? first : second), command.summary), command});
  }
  for (DeclaredCommand& declared : commands) {
    declared.action = declared.command.declare(*declared.parser);
    add_messages_flag(*declared.parser);
  }
  return commands;
}

void require_known_command(const CLI::App& app, std::string_view word) {
  std::vector<std::string> names;
  std::ranges::transform(app.get_subcommands({}), std::back_inserter(names), &CLI::App::get_name);
  if (std::ranges::count(names, word) == 0) throw InputError(unknown("command", word, names));
}

}  // namespace

int run_command_line(int argc, char** argv) {
  CLI::App app("Rackcast predicts which GPU cluster to buy, or whether to rent, from a trace of your real jobs.",
               "rackcast");
  app.set_version_flag("--version", fmt::format("rackcast {}", version()));
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(32);
  const std::vector<DeclaredCommand> commands = declare_commands(app);
  add_messages_flag(app);
  app.footer(
      "Start with \"rackcast compare\". \"rackcast COMMAND --help\" explains a command.\n"
      "Exit status: 0 for success, 2 for bad input, 1 for anything else.");

  // The build and the shell use these two flags. The words after them are not for the parser.
  const std::string_view first = argc > 1 ? argv[1] : "-";
  if (first == "--man-page" || first == "--complete") {
    const CommandHelp help = help_of(app);
    fmt::print("{}", first == "--man-page" ? man_page(help) : completions(help, {argv + 2, argv + argc}));
    return 0;
  }
  if (!first.starts_with('-')) require_known_command(app, first);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    const auto given = app.get_subcommands();
    throw InputError(
        fmt::format("{}\nSee rackcast {}--help.", error.what(), given.empty() ? "" : given.front()->get_name() + ' '));
  }
  // Search backwards, so that a subcommand takes precedence over its parent.
  const auto chosen =
      std::find_if(commands.rbegin(), commands.rend(), [](const auto& declared) { return declared.parser->parsed(); });
  if (chosen != commands.rend()) return chosen->action();
  if (messages_are_json()) throw InputError("no command was given. See rackcast --help.");
  fmt::print(stderr, "{}", app.help());
  return 2;
}

}  // namespace rackcast::cli
