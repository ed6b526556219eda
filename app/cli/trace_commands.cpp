#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "app/cli/commands.hpp"
#include "app/cli/terminal.hpp"
#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/compat/replay.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast::cli {
namespace {

/// The plan that `--plan` names, or an empty one, with the flags about the workload laid over it.
Plan plan_with_workload(const Arguments& arguments) {
  if (!arguments.plan && arguments.traces.empty())
    throw InputError("no trace was named. Give an accounting file, or --plan PLAN.");
  Plan plan = arguments.plan ? read_plan(*arguments.plan, personal_catalog()) : Plan{};
  WorkloadSpec& workload = plan.workload;
  if (!arguments.traces.empty()) {
    workload.traces.assign(arguments.traces.begin(), arguments.traces.end());
    workload.generate.reset();
  }
  apply_workload_flags(arguments, workload);
  return plan;
}

void print_audit(const Audit& audit) {
  constexpr std::size_t kAccountsShown = 15;
  print_table(audit_table(audit));
  for (const TextTable& table : usage_tables(audit, kAccountsShown)) print_table(table);
  std::vector<double> load;
  constexpr int kMerged = 14;
  for (auto step = audit.offered_load.begin(); audit.offered_load.end() - step >= kMerged; step += kMerged)
    load.push_back(std::accumulate(step, step + kMerged, 0.0) / kMerged);
  fmt::print("Offered load from first to last submit, up to {} {}\n", grouped(std::ranges::max(load)),
             unit_name(audit.unit));
  print_sparkline(load);
}

void print_replay(const ReplayResult& result) {
  print_table(replay_table(result));
  if (const auto& backtest = result.backtest) {
    print_table(backtest_table("By job size", unit_name(result.unit), backtest->by_size));
    print_table(backtest_table("By month", "Month", backtest->by_month));
    print_list("Verdict", backtest->verdict);
  }
  print_list("Slurm settings that are not modelled", result.ignored_settings);
  if (result.unrelated_settings.empty()) return;
  fmt::print("Slurm settings that do not bear on a replay\n");
  print_paragraph(listed(result.unrelated_settings, "and"), "  ");
}

/// The numbers after the first `names` parts of "a:b:1:2", into as many targets as there are numbers.
void read_numbers(const char* flag, const char* form, std::string_view text, std::size_t names,
                  const std::vector<double*>& targets) {
  const auto parts = split(text, ':');
  bool sound = parts.size() >= names && parts.size() <= names + targets.size();
  for (std::size_t index = names; sound && index < parts.size(); ++index) {
    const auto number = to_number(parts[index]);
    sound = number && std::abs(*number) < 1e9;
    *targets[index - names] = number.value_or(0);
  }
  if (!sound) throw InputError(flag, fmt::format("{} is not of the form {}.", in_quotes(text), form));
}

WorkloadProfile profile_of(const Arguments& arguments) {
  WorkloadProfile profile = arguments.profile;
  for (const std::string& text : arguments.groups) {
    GroupProfile group;
    double users = group.users;
    double max_gpus = group.max_gpus;
    read_numbers("--group", "NAME:CLASS[:SHARE[:USERS[:MAX_GPUS[:MEDIAN_HOURS]]]]", text, 2,
                 {&group.share, &users, &max_gpus, &group.median_hours});
    const auto parts = split(text, ':');
    profile.groups.push_back({std::string(parts[0]), std::string(parts[1]), group.share, static_cast<int>(users),
                              static_cast<int>(max_gpus), group.median_hours});
  }
  for (const std::string& text : arguments.deadlines) {
    Deadline deadline;
    double day = 0;
    double days = deadline.days;
    read_numbers("--deadline", "DAY[:DAYS[:FACTOR]]", text, 0, {&day, &days, &deadline.factor});
    profile.deadlines.push_back({static_cast<int>(day), static_cast<int>(days), deadline.factor});
  }
  return profile;
}

}  // namespace

void apply_workload_flags(const Arguments& arguments, WorkloadSpec& workload) {
  for (const std::string& entry : arguments.map) {
    const auto [field, column] = split_once(entry, '=');
    if (column.empty())
      throw InputError("--map",
                       fmt::format("{} names no column. Write FIELD=COLUMN or FIELD=COLUMN:UNIT.", in_quotes(entry)));
    workload.reading.map[std::string(field)] = column;
  }
  if (!arguments.reading.columns.empty()) workload.reading.columns = arguments.reading.columns;
  for (const auto option : {&ReadOptions::time_zone, &ReadOptions::date_order, &ReadOptions::decimal_mark}) {
    if (arguments.reading.*option) workload.reading.*option = arguments.reading.*option;
  }
  workload.anonymise |= arguments.anonymise;
  workload.gpu_jobs_only |= arguments.gpu_jobs_only;
  workload.demand_factor = arguments.demand_factor.value_or(workload.demand_factor);
  workload.seed = arguments.seed.value_or(workload.seed);
}

int run_inspect(const Arguments& arguments) {
  const Plan plan = plan_with_workload(arguments);
  refuse_to_overwrite_input(arguments, plan);
  if (arguments.preview) {
    if (plan.workload.traces.empty())
      throw InputError("--preview", "this plan generates its jobs, so it has no file to show.");
    for (const auto& file : plan.workload.traces)
      print_table(preview_table(preview_trace(file, plan.workload.reading)));
    return 0;
  }
  const Trace trace = load_workload(plan.workload);
  const Audit found = audit(trace);
  if (arguments.out) write_file(*arguments.out, to_csv(trace));
  arguments.json ? fmt::print("{}", to_json_text(found)) : print_audit(found);
  print_warnings(found.warnings);
  return 0;
}

int run_replay(const Arguments& arguments) {
  const Plan plan = plan_with_workload(arguments);
  refuse_to_overwrite_input(arguments, plan);
  ReplayRequest request{arguments.slurm ? std::nullopt : plan.today, plan.scheduler, arguments.repeats,
                        arguments.backtest};
  if (arguments.nodes) {
    request.machine = arguments.machine;
    request.machine->nodes = *arguments.nodes;
  }
  SchedulerSpec& scheduler = request.scheduler;
  if (arguments.slurm) scheduler.slurm = *arguments.slurm;
  if (arguments.policy) scheduler.policy = policy_named(*arguments.policy);
  scheduler.config.availability = arguments.availability.value_or(scheduler.config.availability);
  scheduler.config.limit_multiple = arguments.limit_multiple.value_or(scheduler.config.limit_multiple);

  std::optional<ProgressBar> bar(arguments.progress);
  const Trace trace = load_workload(plan.workload);
  ForkingSimulator simulator;
  const auto [result, schedule] = replay_trace(trace, request, simulator, [&](double share) { bar->show(share); });
  bar.reset();
  if (arguments.out) write_file(*arguments.out, schedule_csv(trace, schedule));
  arguments.json ? fmt::print("{}", to_json_text(result)) : print_replay(result);
  print_warnings(result.warnings);
  return 0;
}

int run_generate(const Arguments& arguments) {
  // By way of a plan, so that the answers are checked by the same rules as there.
  const Plan plan{.workload{.generate = profile_of(arguments)}};
  emit(arguments,
       to_csv(load_workload(parse_plan(to_json_text(plan, {}), "the flags", {}, Catalog::built_in()).workload)));
  return 0;
}

}  // namespace rackcast::cli
