#include <fmt/core.h>

#include "app/cli/commands/commands.hpp"
#include "app/cli/messages.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/terminal.hpp"
#include "app/cli/workload_options.hpp"
#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/compat/replay.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/comparison/expected_work.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/planning/plan/saving.hpp"
#include "simcore/reports/report.hpp"
#include "simcore/reports/studies/site_condition_text.hpp"

namespace rackcast::cli {
namespace {

struct ReplayOptions {
  MachineOptions machine;
  std::optional<std::string> policy;
  std::optional<double> availability, limit_multiple;
  TraceSource source;
  bool json = false, progress = false, backtest = false, detect_outages = false, save_outages = false;
  int repeats = 1;
  OutputFile jobs_out;
};

void add_scheduler_flags(CLI::App& command, ReplayOptions& options) {
  const HelpSection section(command, "Scheduling");
  add_value(command, "--policy", "NAME", options.policy,
            "Scheduling policy: " + listed(policy_names(), "or") + " (default: backfill, as in Slurm)");
  add_number(command, "--availability", "SHARE", options.availability, {0.1, 1},
             "Share of node time that jobs can use (default: 1)");
  add_number(command, "--limit-multiple", "F", options.limit_multiple, {1, 1000},
             "Time limit for jobs that have none, as a multiple of run time (default: 2)");
}

void add_replay_flags(CLI::App& command, ReplayOptions& options) {
  options.machine.add_flags(command);
  add_scheduler_flags(command, options);
  options.source.add_flags(command);
  add_json_flag(command, options.json);
  add_progress_flag(command, options.progress);
  command.add_flag("--backtest", options.backtest,
                   "Compare the replayed queue waits with the recorded ones, and fit an availability");
  command.add_flag("--detect-outages", options.detect_outages,
                   "Replay with the outages that the trace shows; --backtest alone only lists them");
  command.add_flag("--save-outages", options.save_outages, "Do the same, and add those outages to the plan's file");
  add_number(command, "--repeats", "N", options.repeats, {1, 1000},
             "Average this many replays, each with the scheduler's timers shifted");
  add_value(command, "--jobs-out", "FILE.csv", options.jobs_out.path,
            "Write each job's start and end time in the first replay");
  command.footer(
      "The policies backfill and builtin model Slurm with and without backfill.\n\n"
      "Examples:\n  rackcast replay site.tar.gz --backtest\n  rackcast replay jobs.txt --slurm site/ --backtest\n"
      "  rackcast replay log.swf.gz --nodes 100 --cpus-per-node 1 --policy easy");
}

ReplayRequest replay_request(const Plan& plan, const ReplayOptions& options) {
  ReplayRequest request = replay_request_of(plan, plan.existing ? personal_catalog() : Catalog{}, options.backtest);
  request.repeats = options.repeats;
  request.use_detected_outages = options.detect_outages || options.save_outages;
  SchedulerSpec& scheduler = request.scheduler;
  if (options.policy) scheduler.policy = policy_named(*options.policy);
  scheduler.config.availability = options.availability.value_or(scheduler.config.availability);
  scheduler.config.limit_multiple = options.limit_multiple.value_or(scheduler.config.limit_multiple);
  return request;
}

void print_replay(const ReplayResult& result) {
  print_table(replay_table(result));
  for (const TextTable& table : group_wait_tables(result)) print_table(table);
  if (const auto& backtest = result.backtest) {
    print_table(backtest_table("By job size", unit_name(result.unit), backtest->by_size));
    print_table(backtest_table("By month", "Month", backtest->by_month));
    print_list("Verdict", backtest->verdict);
  }
  if (!result.detected_outages.empty()) {
    print_table(detected_outage_table(result));
    const char* advice = " Use them with --detect-outages, or add them to a plan with --save-outages.";
    print_paragraph(detected_outage_text(result) + (result.uses_detected_outages ? "" : advice));
    fmt::print("\n");
  }
  print_list("Slurm settings that are not modelled", result.ignored_settings);
  if (result.unrelated_settings.empty()) return;
  fmt::print("Slurm settings that do not affect a replay\n");
  print_paragraph(listed(result.unrelated_settings, "and"), "  ");
}

int run_replay(const ReplayOptions& options) {
  Plan plan = options.source.load(options.jobs_out);
  if (options.save_outages && options.source.plan_file.value_or("-") == "-")
    throw InputError("--save-outages", "there is no plan's file to save them in. Give --plan PLAN.");
  plan.workload.filler = {};  // it ran on this cluster like all other work
  options.machine.or_archive_of(options.source.workload).apply_to(plan);
  options.jobs_out.check(plan, options.source.plan_file);  // --slurm adds input files
  const ReplayRequest request = replay_request(plan, options);
  ProgressReporter progress(options.progress);
  require_jobs(plan.workload);
  const ExpectedWork work(plan);
  const auto [loading, replaying] =
      split_progress(progress.callback(), work.loading(), work.recorded_replay(request.repeats, request.backtest));
  const Trace trace = load_workload(plan.workload, loading);
  ForkingSimulator simulator;
  const auto [result, schedule] = replay_trace(trace, request, simulator, replaying);
  progress.finish();
  if (options.jobs_out.path) write_file(*options.jobs_out.path, schedule_csv(trace, schedule));
  if (options.save_outages && !result.detected_outages.empty()) {
    const auto confirm = [&outages = result.detected_outages](Plan& saved) { add_outages(saved.scheduler, outages); };
    update_plan(options.source.plan_file.value_or(""), personal_catalog(), confirm);
  }
  options.json ? fmt::print("{}", to_json_text(result)) : print_replay(result);
  print_warnings(result.warnings);
  return 0;
}

}  // namespace

Command replay_command() {
  return make_command("replay", "Replay a job trace on today's cluster, with its recorded run times", add_replay_flags,
                      run_replay);
}

}  // namespace rackcast::cli
