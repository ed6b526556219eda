#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "app/cli/bill_options.hpp"
#include "app/cli/commands/commands.hpp"
#include "app/cli/estate_options.hpp"
#include "app/cli/messages.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/plan_options.hpp"
#include "app/cli/terminal.hpp"
#include "app/cli/workload_options.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/comparison/starter.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/planning/right_sizing/class_suggestions.hpp"
#include "simcore/reports/right_sizing/class_suggestion_text.hpp"
#include "simcore/reports/studies/estate_text.hpp"
#include "simcore/reports/studies/suggestion_text.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {
namespace {

struct StartOptions {
  WorkloadOptions workload;
  MachineOptions machine;
  EstateOptions estate;
  Answers answers;
  BillOptions bill;
  bool gpu_given = false, class_given = false;
  bool keep_nodes = false, rules_only = false, no_burst = false;
  bool hours_given = false;
  ServiceSpec service = first_service();
  std::optional<std::string> budget;
  std::vector<std::string> budgets;
  std::optional<std::string> plan_file;
  std::optional<std::string> answered;  ///< a flag that was given and that --plan replaces
  bool json = false, progress = false;
  OutputFile out;
};

void add_answer_flags(CLI::App& command, StartOptions& options) {
  Answers& answers = options.answers;
  add_number(command, "--gpu-hours-per-month", "H", answers.gpu_hours_per_month, {1, 1e7},
             "Demand, if there is no trace")
      ->each([&options](const std::string&) { options.hours_given = true; })
      ->excludes("TRACE")
      ->capture_default_str();
  add_number(command, "--largest-job", "N", answers.largest_job, {1, 4096},
             "GPUs in the largest job, if there is no trace")
      ->excludes("TRACE")
      ->capture_default_str();
  add_value(command, "--gpu", "ID", answers.gpu,
            "The GPU model that the jobs ran on, or that the GPU-hours refer to. One suggestion buys it")
      ->each([&options](const std::string&) { options.gpu_given = true; })
      ->capture_default_str();
  add_value(
      command, "--class", "ID", answers.job_class,
      "The job class, which describes the kind of work. Without it, the plan gets the classes that a trace suggests")
      ->each([&options](const std::string&) { options.class_given = true; })
      ->capture_default_str();
  add_value(command, "--other-class", "ID", answers.other_class, "A second kind of work, if there is no trace")
      ->excludes("TRACE");
  add_number(command, "--other-share", "SHARE", answers.other_share, {0.01, 0.99}, "Its share of the GPU-hours")
      ->needs("--other-class")
      ->capture_default_str();
  add_number(command, "--vram-gb", "GB", answers.vram_gb, {1, 1000},
             "Memory that a job needs per GPU (default: from the job class)");
  add_number(command, "--growth", "SHARE", answers.growth, {-0.5, 2}, "Yearly growth in demand; 0.2 means 20%");
  add_number(command, "--years", "N", answers.years, {0.1, 30}, "Length of the planning period")->capture_default_str();
  add_value(command, "--country", "ID", answers.country, "The site's country, which sets the default running costs")
      ->capture_default_str();
  add_value(command, "--currency", "CODE", answers.currency, "The currency of all amounts. A cloud bill sets its own")
      ->each([&options](const std::string&) { options.bill.currency_given = true; })
      ->capture_default_str();
  add_value(command, "--provider", "ID", options.bill.provider,
            "The cloud provider to compare with (default: that of a cloud bill, or else the cheapest)");
  command.add_flag("--data-stays", answers.data_stays, "Consider only cloud regions in that country");
  command.add_flag("--own-room", answers.own_room, "The site has its own machine room, and pays no colocation fee");
}

void add_service_flags(CLI::App& command, ServiceSpec& service) {
  const HelpSection section(command, "An inference service");
  add_value(command, "--serve", "MODEL", service.model,
            "Serve this built-in model or config.json. The plan has jobs only if a trace or GPU-hours are given too");
  for (CLI::Option* option :
       {add_number(command, "--users", "N", service.users, {1, 1e7}, "Concurrent users at the peak"),
        add_number(command, "--pause-s", "S", service.pause_s, {0, 1e5}, "Time between a user's requests"),
        add_number(command, "--input-tokens", "N", service.input_tokens, {1, 1e7}, "Input tokens per request"),
        add_number(command, "--output-tokens", "N", service.output_tokens, {1, 1e6}, "Output tokens per request"),
        add_number(command, "--max-ttft-ms", "MS", service.max_ttft_ms, {1, 1e6}, "Longest time to the first token"),
        add_number(command, "--max-tpot-ms", "MS", service.max_tpot_ms, {1, 1e5}, "Longest time per output token"),
        add_value(command, "--precision", "ID", service.precision, "The number format in which the model is served")})
    option->needs("--serve")->capture_default_str();
  command.add_flag("--self-hosted", service.self_hosted, "The service may not use an API")->needs("--serve");
}

void add_limit_flags(CLI::App& command, StartOptions& options) {
  Answers& answers = options.answers;
  const HelpSection section(command, "Limits");
  add_budget_flag(command, options.budget, "Limit on the capital cost");
  add_budgets_flag(command, options.budgets);
  add_number(command, "--max-kw", "N", answers.max_kw, {0.1, 1e7},
             "Limit on nameplate power, in kW, including the existing estate");
  add_number(command, "--max-racks", "N", answers.max_racks, {1, 1e5}, "Limit on the number of racks");
  add_number(command, "--target-hours", "HOURS", answers.wait_hours, {0, 1e5},
             fmt::format("In every year, 95% of jobs must start within this time (default: today's wait, or else {})",
                         kDefaultWaitTargetHours));
  add_number(command, "--target-percentile", "P", answers.target_percentile, {1, 100},
             "The percentage of jobs that must start within that time, in place of 95")
      ->needs("--target-hours");
  add_number(command, "--target-max-gpus", "N", answers.target_max_gpus, {1, 1e6},
             "The wait target covers only jobs of up to this many GPUs")
      ->needs("--target-hours");
  add_number(command, "--lead-months", "N", answers.lead_months, {0, 36}, "Delivery time, from order to first job");
  command.add_flag("--no-burst", options.no_burst, "Suggest no design that sends jobs to the cloud");
}

void add_start_flags(CLI::App& command, StartOptions& options) {
  const std::size_t inherited = command.get_options().size();
  options.workload.add_flags(command);
  command.get_option("--monitoring")->needs("TRACE");
  add_answer_flags(command, options);
  add_service_flags(command, options.service);
  add_limit_flags(command, options);
  options.machine.add_flags(command);
  command.get_option("--nodes")->needs("--gpus-per-node");
  options.estate.add_flags(command);
  {
    const HelpSection section(command, "The existing estate");
    command
        .add_flag("--keep-nodes", options.keep_nodes, "The nodes of --nodes stay in service, as the existing estate")
        ->needs("--nodes");
    command.add_flag("--rules-only", options.rules_only,
                     "Take only the scheduling rules of --slurm or a site archive, and replace its nodes");
  }
  const std::vector<CLI::Option*> declared = command.get_options();
  for (CLI::Option* answer : std::span(declared).subspan(inherited))
    answer->each([&options, answer](const std::string&) { options.answered = answer->get_name(); });
  add_value(command, "--plan", "PLAN", options.plan_file,
            "Add suggestions to a copy of this plan, which replaces all answers; - is standard input");
  command.add_flag("--json", options.json, "Print the plan together with the advice, as JSON");
  add_progress_flag(command, options.progress);
  options.out.add_flag(command, "FILE.json");
  command.footer(
      "With --slurm or a site archive, that cluster's nodes are the existing estate, its rules schedule the jobs,\n"
      "and each candidate is an addition to it.\n\nExamples:\n"
      "  rackcast start jobs.txt --gpu A100-SXM-80 --class vision-training --country NL --out plan.json\n"
      "  rackcast start jobs.txt --slurm site --growth 0.25 --budgets 1=1200000,3=400000 --max-kw 60 \\\n"
      "    --kw-in-use 36 --retire v100=2 --target-hours 4 --target-max-gpus 4 --out plan.json\n"
      "  rackcast start bill.csv.gz --class llm-finetune --country DE --out plan.json\n"
      "  rackcast start --serve llama-3-70b --users 200 --country DE | rackcast compare -\n"
      "  rackcast start --gpu-hours-per-month 400 --class mcmc --country CH --currency CHF | rackcast compare -");
}

/// A plan without suggested designs, with its workload, the notes on its estate, and the classes taken from its trace.
struct StartingPoint {
  Plan plan;
  Trace trace;
  std::vector<std::string> notes;
  std::vector<ClassSuggestion> classes;
};

void warn_of_assumed_answers(const StartOptions& options, const StartingPoint& start, bool knows_gpu) {
  const WorkloadSpec& workload = start.plan.workload;
  if (!knows_gpu) {
    print_warnings({fmt::format("Run times are assumed to be measured on {}. If that is wrong, give --gpu.",
                                workload.recorded_on.gpu.value_or(""))});
  }
  double classified_share = 0;
  for (const ClassSuggestion& accepted : start.classes) classified_share += accepted.share;
  if (options.class_given || classified_share > 0.999) return;
  print_warnings({fmt::format(
      "{} are assumed to be {}, and their predicted run times depend on that. If it is wrong, give --class.",
      start.classes.empty() ? "All jobs" : "Jobs without a suggested class", options.answers.job_class)});
}

/// Makes the memory that --vram-gb gives apply to the suggested classes too.
void give_vram_to_classes(const std::vector<ClassSuggestion>& classes, double vram_gb, WorkloadSpec& workload) {
  for (const ClassSuggestion& accepted : classes) {
    if (std::ranges::count(workload.classes, accepted.job_class, &ClassSpec::id) == 0)
      workload.classes.push_back({.id = accepted.job_class, .values{{"vram_gb", vram_gb}}});
  }
}

StartingPoint start_from_plan(const StartOptions& options, const std::string& file, const Catalog& catalog) {
  Plan plan = read_plan(file, catalog);
  options.out.check(plan, file);
  StartingPoint start{.plan = plan, .trace = load_workload(plan.workload)};
  if (!plan.workload.job_class && !plan.workload.is_empty())
    start.classes = classify_first_plan(start.plan, start.trace, catalog);
  return start;
}

Answers answers_from_flags(const StartOptions& options) {
  Answers answers = options.answers;
  answers.traces.assign(options.workload.traces.begin(), options.workload.traces.end());
  answers.budget = parse_budget(options.budget, answers.currency);
  answers.budgets = parse_budgets(options.budgets, answers.currency);
  if (options.service.model.empty()) return answers;
  answers.service = options.service;
  answers.has_jobs = options.hours_given || !answers.traces.empty();
  if (!answers.has_jobs && (options.gpu_given || options.class_given || answers.other_class || answers.vram_gb ||
                            answers.growth != 0 || answers.wait_hours || answers.largest_job > 1))
    throw InputError("--serve",
                     "the plan has no jobs, so their GPU, class, size, growth and wait do not apply. Remove those "
                     "flags, or give a trace or --gpu-hours-per-month.");
  return answers;
}

StartingPoint start_from_flags(const StartOptions& options, const Catalog& catalog) {
  Answers answers = answers_from_flags(options);
  const MachineOptions machine = options.machine.or_archive_of(options.workload);
  if (options.rules_only && !machine.slurm)
    throw InputError("--rules-only",
                     "there are no Slurm rules to take. Give --slurm or a site archive, or remove this flag.");
  std::optional<ImportedEstate> imported;
  if (machine.slurm && !options.rules_only && !options.keep_nodes)
    imported =
        options.estate.import(*machine.slurm, options.gpu_given ? std::optional(answers.gpu) : std::nullopt, catalog);
  const bool has_recorded_gpu = imported && imported->recorded_on.gpu && !answers.traces.empty();
  if (has_recorded_gpu &&
      (!options.gpu_given || std::ranges::count(imported->estate.cluster.nodes, answers.gpu, &NodeGroupSpec::gpu) == 0))
    answers.gpu = imported->recorded_on.gpu.value_or(answers.gpu);  // no job ran on a GPU that the site lacks

  Plan plan = plan_from_answers(answers, catalog);
  plan.search.burst = !options.no_burst;
  machine.apply_to(plan);
  (void)load_scheduler(plan.scheduler);  // reports a bad --slurm folder now
  if (!answers.traces.empty()) options.workload.apply_to(plan.workload);
  if (options.keep_nodes && plan.today) plan.existing = estate_of(*plan.today, answers.gpu);
  std::vector<std::string> notes = options.estate.apply_to(plan, imported);
  if (plan.existing) plan.name = "Extend the cluster";
  options.out.check(plan, std::nullopt);
  (void)parse_plan(to_json_text(plan, {}), "the flags", {}, catalog);
  Trace trace = load_workload(plan.workload);
  print_warnings(options.bill.apply_to(plan, trace.bill, catalog));
  if (!answers.has_jobs) return {std::move(plan), std::move(trace), std::move(notes)};
  // A bill names the GPU of every job, so the one with the most hours becomes the reference GPU.
  const bool is_bill = trace.format == "focus";
  if (is_bill && !options.gpu_given && !has_recorded_gpu) plan.workload.recorded_on.gpu.reset();
  StartingPoint start{std::move(plan), std::move(trace), std::move(notes)};
  if (!options.class_given) start.classes = classify_first_plan(start.plan, start.trace, catalog);
  if (answers.vram_gb) give_vram_to_classes(start.classes, *answers.vram_gb, start.plan.workload);
  warn_of_assumed_answers(options, start, options.gpu_given || has_recorded_gpu || is_bill);
  return start;
}

void print_suggestions(const Suggestions& suggestions, const std::vector<std::string>& advice,
                       const std::string& file) {
  print_table(suggestion_table(suggestions));
  std::vector<std::string> key;
  key.reserve(suggestions.designs.size());
  for (const CandidateResult& design : suggestions.designs)
    key.push_back(fmt::format("[{}] {}", key.size() + 1, design.name));
  print_list("Designs (2 x 8 means 2 nodes of 8 GPUs)", key);
  print_list("Advice", advice);
  print_paragraph(fmt::format("Next: rackcast compare {0}, or rackcast optimize {0} for a fuller search", file));
}

int run_start(const StartOptions& options) {
  options.out.check_is_new();
  const Catalog catalog = personal_catalog();
  if (options.plan_file && options.answered)
    throw InputError("--plan",
                     fmt::format("the plan holds all answers. Remove {}, or change the plan.", *options.answered));
  const auto [plan, trace, notes, classes] =
      options.plan_file ? start_from_plan(options, *options.plan_file, catalog) : start_from_flags(options, catalog);
  if (!plan.workload.traces.empty()) print_warnings(audit(trace).warnings);
  // The GPU that an estate's jobs ran on is a fact, and not a wish to buy more of it.
  std::optional<std::string> named_gpu = plan.existing ? std::nullopt : plan.workload.recorded_on.gpu;
  if (!options.plan_file)
    named_gpu = options.gpu_given ? std::optional(catalog.gpus.at(options.answers.gpu).id) : std::nullopt;

  ForkingSimulator simulator;
  ProgressReporter progress(options.progress);
  const Suggestions suggestions = suggest_designs(plan, trace, named_gpu, catalog, simulator,
                                                  begin_stage(progress.callback(), {StageKind::kSearch}));
  progress.finish();
  FirstPlan first = describe_suggestions(suggestions);
  if (!classes.empty()) {
    first.class_notice = describe_accepted_classes(classes);
    std::vector<std::string> evidence{first.class_notice};
    constexpr std::size_t kMostExplained = 8;
    std::ranges::transform(std::span(classes).first(std::min(kMostExplained, classes.size())),
                           std::back_inserter(evidence), describe_class_suggestion);
    first.advice.insert(first.advice.begin(), evidence.begin(), evidence.end());
  }
  if (options.out.path) {
    keep_prices(first.plan, catalog, today());
    save_plan(first.plan, *options.out.path);
  }
  if (options.json) {
    first.advice.insert(first.advice.end(), notes.begin(), notes.end());
    fmt::print("{}", first_plan_text(first));
  } else if (options.out.path) {
    if (plan.existing) print_table(estate_groups_table(*plan.existing, *catalog_of(plan, catalog)));
    print_list("Notes on the estate", notes);
    print_suggestions(suggestions, first.advice, *options.out.path);
  } else {
    fmt::print("{}", to_json_text(first.plan, {}));
    print_warnings(notes);
    print_warnings(first.advice);
  }
  return 0;
}

}  // namespace

Command start_command() {
  return make_command("start", "Write a first plan, with candidates from a quick search within your limits",
                      add_start_flags, run_start);
}

}  // namespace rackcast::cli
