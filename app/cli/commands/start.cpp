#include <fmt/core.h>

#include "app/cli/commands/commands.hpp"
#include "app/cli/messages.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/terminal.hpp"
#include "app/cli/workload_options.hpp"
#include "simcore/planning/comparison/starter.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/explain.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {
namespace {

struct StartOptions {
  WorkloadOptions workload;
  MachineOptions machine;
  Answers answers;
  bool gpu_given = false, class_given = false;
  std::optional<double> budget, max_kw;
  OutputFile out;
};

void add_start_flags(CLI::App& command, StartOptions& options) {
  Answers& answers = options.answers;
  options.workload.add_flags(command);
  add_number(command, "--gpu-hours-per-month", "H", answers.gpu_hours_per_month, {1, 1e7},
             "Demand, if there is no trace")
      ->excludes("TRACE")
      ->capture_default_str();
  add_number(command, "--largest-job", "N", answers.largest_job, {1, 4096},
             "GPUs in the largest job, if there is no trace")
      ->excludes("TRACE")
      ->capture_default_str();
  add_value(command, "--gpu", "ID", answers.gpu, "The GPU model that the jobs ran on, or that the GPU-hours refer to")
      ->each([&options](const std::string&) { options.gpu_given = true; })
      ->capture_default_str();
  add_value(command, "--class", "ID", answers.job_class, "The job class, which describes the kind of work")
      ->each([&options](const std::string&) { options.class_given = true; })
      ->capture_default_str();
  add_number(command, "--vram-gb", "GB", answers.vram_gb, {1, 1000},
             "Memory that a job needs per GPU (default: from the job class)");
  add_number(command, "--growth", "SHARE", answers.growth, {-0.5, 2}, "Yearly growth in demand; 0.2 means 20%");
  add_number(command, "--years", "N", answers.years, {0.1, 30}, "Length of the planning period")->capture_default_str();
  add_value(command, "--country", "ID", answers.country, "The site's country, which sets the default running costs")
      ->capture_default_str();
  add_value(command, "--currency", "CODE", answers.currency, "The currency of all amounts")->capture_default_str();
  command.add_flag("--data-stays", answers.data_stays, "Consider only cloud regions in that country");
  add_number(command, "--budget", "AMOUNT", options.budget, {0, 1e15}, "Limit on the capital cost");
  add_number(command, "--max-kw", "N", options.max_kw, {0.1, 1e7}, "Limit on nameplate power, in kW");
  options.machine.add_flags(command);
  command.get_option("--nodes")->needs("--gpus-per-node");
  options.out.add_flag(command, "FILE.json");
  command.footer(
      "With --slurm, the candidates are scheduled by the same rules as that cluster.\n\nExamples:\n"
      "  rackcast start jobs.txt --gpu A100-SXM-80 --class vision-training --country NL --out plan.json\n"
      "  rackcast start --gpu-hours-per-month 400 --class mcmc --country CH --currency CHF | rackcast compare -");
}

void warn_of_assumed_answers(const StartOptions& options) {
  if (!options.gpu_given) {
    print_warnings({fmt::format("Run times are assumed to be measured on {}. If that is wrong, give --gpu.",
                                options.answers.gpu)});
  }
  if (!options.class_given) {
    print_warnings({fmt::format(
        "All jobs are assumed to be {}, and every predicted run time depends on that. If it is wrong, give --class.",
        options.answers.job_class)});
  }
}

int run_start(const StartOptions& options) {
  options.out.check_is_new();
  const Catalog catalog = personal_catalog();
  Answers answers = options.answers;
  answers.traces.assign(options.workload.traces.begin(), options.workload.traces.end());
  Plan plan = first_plan(answers, catalog);
  plan.budget = options.budget;
  plan.site.max_it_kw = options.max_kw;
  options.machine.apply_to(plan);
  (void)load_scheduler(plan.scheduler);  // reports a bad --slurm folder now
  options.out.check(plan, std::nullopt);
  warn_of_assumed_answers(options);
  if (!answers.traces.empty()) {
    options.workload.apply_to(plan.workload);
    const Audit found = audit(load_workload(plan.workload));
    print_warnings(found.warnings);
    plan.candidates = suggest_candidates(plan, found, catalog);
  }
  if (!options.out.path) {
    fmt::print("{}", to_json_text(plan, {}));
    return 0;
  }
  keep_prices(plan, catalog, today());
  save_plan(plan, *options.out.path);
  print_table(design_table(plan, catalog));
  print_paragraph("Next: rackcast compare " + *options.out.path);
  return 0;
}

}  // namespace

Command start_command() {
  return make_command("start", "Write a first plan, with candidates sized for a job trace or a demand estimate",
                      add_start_flags, run_start);
}

}  // namespace rackcast::cli
