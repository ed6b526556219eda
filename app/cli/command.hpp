#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

namespace CLI {
class App;
}

namespace rackcast::cli {

/// Runs a command whose flags have been parsed. Returns the exit status, or throws InputError.
using Action = std::function<int()>;

struct Command {
  std::string name;     ///< as typed, such as "compare" or "catalog set"
  std::string summary;  ///< one line, for the list of commands
  /// Declares the command's flags on its parser, and returns the action that reads them.
  std::function<Action(CLI::App&)> declare;
};

/// Builds a command from its options struct, the function that binds flags to that struct, and its run function.
template <typename Options>
[[nodiscard]] Command make_command(std::string name, std::string summary, void (*add_flags)(CLI::App&, Options&),
                                   int (*run)(const Options&)) {
  return {std::move(name), std::move(summary), [add_flags, run](CLI::App& parser) -> Action {
            const auto options = std::make_shared<Options>();
            add_flags(parser, *options);
            return [options, run] { return run(*options); };
          }};
}

/// Parses the command line and runs the command that it names. Returns the exit status, or throws InputError.
int run_command_line(int argc, char** argv);

}  // namespace rackcast::cli
