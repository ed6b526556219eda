#include "app/cli/commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "app/cli/terminal.hpp"
#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/calibration/calibration_report.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/explain.hpp"
#include "simcore/planning/money_report.hpp"
#include "simcore/planning/trace_replay.hpp"
#include "simcore/planning/uncertainty.hpp"
#include "workloads/calendar.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast::cli {
namespace {

Plan read_plan(const std::string& name, const Catalog& catalog) {
  if (name != "-") return load_plan(name, catalog);
  return parse_plan(decode_text(read_standard_input()), "the plan", {}, catalog);
}

/// As a list, since sources are too long for a table.
void print_sourced(const std::string& title, const TextTable& table) {
  std::vector<std::string> lines;
  lines.reserve(table.rows.size());
  for (const auto& row : table.rows)
    lines.push_back(fmt::format("{}: {} [{}; {}]", row[0], row[1], trimmed(row[2] + ' ' + row[3]), row[4]));
  print_list(title, lines);
}

std::size_t chosen_candidate(const Arguments& arguments, const Plan& plan) {
  std::vector<std::string> names(plan.candidates.size());
  std::ranges::transform(plan.candidates, names.begin(), &Candidate::name);
  const auto found = std::ranges::find(names, arguments.candidate.value_or(names.front()));
  if (found == names.end()) throw InputError(unknown("candidate", arguments.candidate.value_or(""), names));
  return static_cast<std::size_t>(found - names.begin());
}

void add_variations(const Arguments& arguments, const Catalog& base, Plan& plan) {
  const Candidate original = plan.candidates[chosen_candidate(arguments, plan)];
  for (const std::string& variation : arguments.variations) {
    const auto [axis, value] = split_once(variation, '=');
    try {
      add_candidate(plan, varied(original, std::string(axis), std::string(value), *catalog_of(plan, base)));
    } catch (const InputError& error) {
      throw InputError("--vary " + printable(variation), error.what());
    }
  }
}

void print_explanation(const Explanation& explanation) {
  print_list(explanation.inputs.title, {explanation.method, explanation.kinds});
  print_sourced("Inputs", explanation.inputs);
}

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

void emit(const Arguments& arguments, std::string_view text) {
  arguments.out ? write_file(*arguments.out, text) : fmt::print("{}", text);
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

/// Names are too long to head columns in a terminal, so the tables number the candidates and a key names them.
void print_comparison(const Comparison& comparison, bool details) {
  const auto print_keyed = [&](TextTable table) {
    for (std::size_t column = 1; column <= table.candidates; ++column)
      table.header[column] = fmt::format("[{}]", column);
    print_table(table);
  };
  if (!comparison.name.empty()) print_paragraph(comparison.name);
  fmt::print("{} over {}, policy {}\n\n", counted(comparison.workload.jobs, "job"),
             in_words(Seconds(comparison.workload.span_s)), comparison.policy);
  print_list("Recommendation", comparison.recommendation);
  TextTable key{"Candidates", {}, "l"};
  for (const CandidateResult& candidate : comparison.candidates)
    key.rows.push_back({fmt::format("[{}]", key.rows.size() + 1), candidate.name});
  print_table(key);
  print_keyed(comparison_table(comparison));
  if (const auto& uncertainty = comparison.uncertainty) {
    print_list("How sure", uncertainty->summary);
    print_keyed(range_table(*uncertainty, comparison.currency));
    print_table(tornado_table(*uncertainty, comparison.currency));
  }
  for (const TextTable& table : before_and_after_tables(comparison)) print_keyed(table);
  print_keyed(cost_table(comparison));
  print_keyed(own_or_rent_table(comparison));
  print_keyed(facility_table(comparison));
  print_keyed(gpu_time_table(comparison));
  for (const TextTable& table : service_tables(comparison)) print_keyed(table);
  print_list("Notes", candidate_notes(comparison));
  print_list("Slurm settings that are not modelled", comparison.ignored_settings);
  const TextTable assumptions = assumptions_table(comparison);
  if (!details) {
    fmt::print("--details adds cash flows, racks, bills of materials, and {} with their sources.\n",
               counted(assumptions.rows.size(), "assumption"));
    return;
  }
  print_keyed(wait_by_size_table(comparison));
  print_keyed(wait_by_account_table(comparison));
  for (const CandidateResult& candidate : comparison.candidates) {
    if (candidate.error) continue;
    for (const TextTable& table : {cash_flow_table(candidate, comparison.currency), growth_table(candidate),
                                   rack_table(candidate), bill_table(candidate, comparison.currency)})
      print_table(table);
  }
  print_table(cloud_table(comparison));
  print_sourced(assumptions.title, assumptions);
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

Plan named_plan(const Arguments& arguments, const Catalog& catalog) {
  Plan plan = arguments.plan ? read_plan(*arguments.plan, catalog) : example_plan(catalog, arguments.example);
  plan.workload.demand_factor = arguments.demand_factor.value_or(plan.workload.demand_factor);
  plan.profiles.insert(plan.profiles.end(), arguments.profiles.begin(), arguments.profiles.end());
  return plan;
}

Plan plan_to_compare(const Arguments& arguments, const Catalog& catalog) {
  Plan plan = named_plan(arguments, catalog);
  if (!plan.as_of) plan.as_of = today();
  const std::string name = arguments.plan == "-" ? "the plan" : arguments.plan.value_or("the example");
  if (plan.candidates.empty()) throw InputError(name + ": candidates", "there are none to compare. Add at least one.");
  return plan;
}

void use_cache(const Arguments& arguments, Simulator& simulator) {
  if (!arguments.cache) return;
  std::error_code error;
  std::filesystem::create_directories(*arguments.cache, error);
  if (error)
    throw InputError(*arguments.cache, "cannot be made a folder (" + error.message() + "). Give --cache another.");
  simulator.cache = *arguments.cache;
}

void refuse_to_overwrite_input(const Arguments& arguments, const Plan& plan) {
  std::vector<std::filesystem::path> inputs = plan.workload.traces;
  inputs.insert(inputs.end(), plan.tender.quotes.begin(), plan.tender.quotes.end());
  if (arguments.plan) inputs.emplace_back(*arguments.plan);
  for (const auto& input : inputs) {
    if (std::error_code absent; arguments.out && std::filesystem::equivalent(input, *arguments.out, absent)) {
      throw InputError(*arguments.out, "this file is also an input, and would be lost. Write to another.");
    }
  }
}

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

int run_compare(const Arguments& arguments) {
  const Catalog catalog = personal_catalog();
  Plan plan = plan_to_compare(arguments, catalog);
  add_variations(arguments, catalog, plan);
  if (arguments.explain && std::ranges::count(figure_keys(), *arguments.explain) == 0)
    throw InputError("--explain", unknown("figure", *arguments.explain, figure_keys()));
  std::optional<ProgressBar> bar(arguments.progress);
  const Trace trace = load_workload(plan.workload);
  ForkingSimulator simulator;
  use_cache(arguments, simulator);
  const Progress progress = [&](double share) { bar->show(share); };
  const double first_part = arguments.draws ? 0.03 : 1;
  Comparison comparison = compare(plan, trace, catalog, simulator, stage(progress, 0, first_part));
  if (arguments.draws)
    add_uncertainty(comparison, *arguments.draws, plan, trace, catalog, simulator, stage(progress, first_part, 1));
  bar.reset();
  if (arguments.explain) {
    print_explanation(explain(comparison, chosen_candidate(arguments, plan), *arguments.explain));
  } else {
    arguments.json ? fmt::print("{}", to_json_text(comparison)) : print_comparison(comparison, arguments.details);
  }
  print_warnings(comparison.warnings);
  int status = 0;
  for (const CandidateResult& candidate : comparison.candidates) {
    if (!candidate.error) continue;
    fmt::print(stderr, "rackcast: {}: {}\n", in_quotes(candidate.name), *candidate.error);
    status = 1;
  }
  return status;
}

int run_hybrid(const Arguments& arguments) {
  const Catalog catalog = personal_catalog();
  const Plan plan = plan_to_compare(arguments, catalog);
  std::optional<ProgressBar> bar(arguments.progress);
  ForkingSimulator simulator;
  use_cache(arguments, simulator);
  const HybridCurve curve =
      sweep_owned_nodes(plan, arguments.candidate.value_or(plan.candidates.front().name), load_workload(plan.workload),
                        catalog, simulator, [&](double share) { bar->show(share); });
  bar.reset();
  if (arguments.json) {
    fmt::print("{}", to_json_text(curve));
  } else {
    print_list(curve.candidate, curve.summary);
    print_table(hybrid_table(curve));
  }
  print_warnings(curve.warnings);
  return 0;
}

int run_generate(const Arguments& arguments) {
  // By way of a plan, so that the answers are checked by the same rules as there.
  const Plan plan{.workload{.generate = profile_of(arguments)}};
  emit(arguments,
       to_csv(load_workload(parse_plan(to_json_text(plan, {}), "the flags", {}, Catalog::built_in()).workload)));
  return 0;
}

int run_example(const Arguments& arguments) {
  if (arguments.out && std::filesystem::exists(*arguments.out)) {
    throw InputError(*arguments.out, "this file is there already, and may be a plan of yours. Choose another name.");
  }
  const Catalog catalog = personal_catalog();
  Plan plan = example_plan(catalog, arguments.example);
  if (arguments.out) keep_prices(plan, catalog, today());
  emit(arguments, to_json_text(plan, {}));
  return 0;
}

}  // namespace rackcast::cli
