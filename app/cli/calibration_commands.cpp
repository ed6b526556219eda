#include <fmt/core.h>

#include "app/cli/commands.hpp"
#include "app/cli/terminal.hpp"
#include "simcore/compat/acceptance.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/calibration_report.hpp"

namespace rackcast::cli {

int run_calibrate(const Arguments& arguments) {
  const Catalog catalog = personal_catalog();
  const Profile profile = calibrate(load_readings(arguments.measurements), arguments.calibration, catalog);
  if (arguments.out) save_profile(profile, *arguments.out);
  if (arguments.json) {
    fmt::print("{}", to_json_text(profile));
  } else {
    print_list("Profile", profile_summary(profile));
    for (const TextTable& table : profile_tables(profile, catalog)) print_table(table);
    print_list("Notes", profile.notes);
    print_paragraph(
        arguments.out
            ? fmt::format("To use it, add \"profile\": \"{}\" to a plan, or give compare or estimate --profile.",
                          *arguments.out)
            : "Nothing was saved. Add --out PROFILE.json for that.");
  }
  print_warnings(profile.flags);
  return 0;
}

int run_accept(const Arguments& arguments) {
  const Catalog base = personal_catalog();
  const Plan plan = arguments.plan ? load_plan(*arguments.plan, base) : Plan{};
  const Acceptance result = accept_for_plan(load_readings(arguments.measurements), plan, arguments.candidate,
                                            arguments.calibration.gpu, *catalog_of(plan, base));
  if (arguments.json) {
    fmt::print("{}", to_json_text(result));
  } else {
    if (!result.lines.empty()) print_table(acceptance_table(result));
    print_paragraph(result.summary);
  }
  return result.verdict == "pass" ? 0 : 1;
}

}  // namespace rackcast::cli
