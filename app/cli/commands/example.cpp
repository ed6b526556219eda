#include "app/cli/commands/commands.hpp"
#include "app/cli/output_options.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {
namespace {

struct ExampleOptions {
  std::string name = example_names().front();
  OutputFile out;
};

void add_example_flags(CLI::App& command, ExampleOptions& options) {
  command.add_option("NAME", options.name, "The example: " + listed(example_names(), "or"))->capture_default_str();
  options.out.add_flag(command, "FILE.json");
}

int run_example(const ExampleOptions& options) {
  options.out.check_is_new();
  const Catalog catalog = personal_catalog();
  Plan plan = example_plan(catalog, options.name);
  if (options.out.path) keep_prices(plan, catalog, today());
  options.out.write_or_print(to_json_text(plan, {}));
  return 0;
}

}  // namespace

Command example_command() {
  return make_command("example", "Print a built-in plan, as a starting point for your own", add_example_flags,
                      run_example);
}

}  // namespace rackcast::cli
