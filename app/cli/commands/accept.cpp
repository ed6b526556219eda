#include <fmt/core.h>

#include "app/cli/commands/commands.hpp"
#include "app/cli/measurement_options.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/terminal.hpp"
#include "simcore/compat/acceptance.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/calibration_report.hpp"

namespace rackcast::cli {
namespace {

struct AcceptOptions {
  MeasurementOptions measurements;
  bool json = false;
  std::optional<std::string> plan, candidate;
};

void add_accept_flags(CLI::App& command, AcceptOptions& options) {
  options.measurements.add_flags(command);
  add_json_flag(command, options.json);
  CLI::Option* plan = add_value(command, "--plan", "PLAN", options.plan, "Check against this plan's node and minimums");
  add_value(command, "--candidate", "NAME", options.candidate,
            "The candidate that was ordered (default: the first with these GPUs)")
      ->needs(plan);
  command.footer(
      "The exit status is 1 unless every check passes.\n\nExamples:\n  rackcast accept node*.json --gpu H100-SXM\n"
      "  rackcast accept node.json nccl.txt --plan plan.json");
}

int run_accept(const AcceptOptions& options) {
  const Catalog base = personal_catalog();
  const Plan plan = options.plan ? load_plan(*options.plan, base) : Plan{};
  const Acceptance result = accept_for_plan(load_readings(options.measurements.files), plan, options.candidate,
                                            options.measurements.gpu, *catalog_of(plan, base));
  if (options.json) {
    fmt::print("{}", to_json_text(result));
  } else {
    if (!result.lines.empty()) print_table(acceptance_table(result));
    print_paragraph(result.summary);
  }
  return result.outcome == CheckOutcome::kPass ? 0 : 1;
}

}  // namespace

Command accept_command() {
  return make_command("accept", "Check a delivered node against the catalogue, or against a plan's minimums",
                      add_accept_flags, run_accept);
}

}  // namespace rackcast::cli
