#include <fmt/core.h>

#include "app/cli/commands.hpp"
#include "app/cli/terminal.hpp"
#include "simcore/planning/explain.hpp"
#include "simcore/planning/prices.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {

int run_start(const Arguments& arguments) {
  if (arguments.out && std::filesystem::exists(*arguments.out))
    throw InputError(*arguments.out, "this file is there already, and may be a plan of yours. Choose another name.");
  const Catalog catalog = personal_catalog();
  Answers answers = arguments.answers;
  answers.traces.assign(arguments.traces.begin(), arguments.traces.end());
  Plan plan = first_plan(answers, catalog);
  if (!answers.traces.empty()) {
    apply_workload_flags(arguments, plan.workload);
    const Audit found = audit(load_workload(plan.workload));
    print_warnings(found.warnings);
    plan.candidates = suggest_candidates(plan, found, catalog);
  }
  if (!arguments.out) {
    fmt::print("{}", to_json_text(plan, {}));
    return 0;
  }
  keep_prices(plan, catalog, today());
  save_plan(plan, *arguments.out);
  print_table(design_table(plan, catalog));
  print_paragraph("Next: rackcast compare " + *arguments.out);
  return 0;
}

}  // namespace rackcast::cli
