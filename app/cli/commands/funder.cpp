#include <fmt/core.h>

#include "app/cli/commands/commands.hpp"
#include "app/cli/flags.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/plan.hpp"
#include "simcore/procurement/funder.hpp"

namespace rackcast::cli {
namespace {

struct FunderOptions {
  std::string id;
};

void add_funder_flags(CLI::App& command, FunderOptions& options) {
  command.add_option("ID", options.id, "The funder: " + listed(funder_ids(), "or"))->required();
}

int run_funder(const FunderOptions& options) {
  fmt::print("{}", funder_text(options.id));
  return 0;
}

}  // namespace

Command funder_command() {
  return make_command("funder", "Print a funder's rules, to edit and pass to \"export --funder\"", add_funder_flags,
                      run_funder);
}

}  // namespace rackcast::cli
