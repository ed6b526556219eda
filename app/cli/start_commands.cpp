#include <fmt/core.h>

#include "app/cli/commands.hpp"
#include "app/cli/terminal.hpp"
#include "resources/resources.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/explain.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {

int run_start(const Arguments& arguments) {
  refuse_to_overwrite_plan(arguments);
  const Catalog catalog = personal_catalog();
  Answers answers = arguments.answers;
  answers.traces.assign(arguments.traces.begin(), arguments.traces.end());
  Plan plan = first_plan(answers, catalog);
  plan.budget = arguments.budget;
  plan.site.max_it_kw = arguments.max_kw;
  plan.scheduler.slurm = arguments.slurm;
  (void)load_scheduler(plan.scheduler);
  if (arguments.nodes) {
    plan.today = arguments.machine;
    plan.today->nodes = *arguments.nodes;
  }
  if (!arguments.names_gpu)
    print_warnings({fmt::format("Run times are taken to be those of {}. If that is wrong, give --gpu.", answers.gpu)});
  if (!arguments.names_class)
    print_warnings(
        {fmt::format("All jobs are taken to be {}, and every run time rests on that. If it is wrong, give --class.",
                     answers.job_class)});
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

int run_example(const Arguments& arguments) {
  refuse_to_overwrite_plan(arguments);
  const Catalog catalog = personal_catalog();
  Plan plan = example_plan(catalog, arguments.example);
  if (arguments.out) keep_prices(plan, catalog, today());
  emit(arguments, to_json_text(plan, {}));
  return 0;
}

int run_schema(const Arguments& arguments) {
  emit(arguments, resource("schemas/" + arguments.schema + ".schema.json"));
  return 0;
}

}  // namespace rackcast::cli
