#include "app/cli/commands/commands.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/plan_options.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/documents/platform_export.hpp"
#include "simcore/planning/plan/prices.hpp"

namespace rackcast::cli {
namespace {

struct PlatformOptions {
  PlanOptions plan;
  std::optional<std::string> candidate;
  std::optional<int> year;
  OutputFile out;
};

void add_platform_flags(CLI::App& command, PlatformOptions& options) {
  CLI::Option* plan = add_value(command, "PLAN", "FILE", options.plan.file,
                                "A plan file, or - for standard input (default: the built-in example)");
  add_value(command, "--example", "NAME", options.plan.example, "Use a built-in plan: " + listed(example_names(), "or"))
      ->excludes(plan);
  add_value(command, "--candidate", "NAME", options.candidate,
            "The candidate, or \"Buy nothing\" for the existing estate alone (default: the first)");
  add_number(command, "--year", "N", options.year, {1, 100},
             "Write the hardware at the end of this year (default: the first year in service)");
  add_profile_flag(command, options.plan.profiles);
  options.out.add_flag(command, "FILE");
  command.footer("Example:\n  rackcast platform plan.json --year 3 --out cluster.xml");
}

int run_platform(const PlatformOptions& options) {
  const Catalog catalog = personal_catalog();
  const Plan plan = options.plan.load(catalog);
  options.out.check(plan, options.plan.file);
  options.out.write_or_print(export_platform(plan, catalog, options.candidate, options.year));
  return 0;
}

}  // namespace

Command platform_command() {
  return make_command("platform", "Write a candidate's hardware as a SimGrid platform file", add_platform_flags,
                      run_platform);
}

}  // namespace rackcast::cli
