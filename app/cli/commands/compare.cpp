#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands/commands.hpp"
#include "app/cli/finding_lines.hpp"
#include "app/cli/messages.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/plan_options.hpp"
#include "app/cli/terminal.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/compat/compare.hpp"
#include "simcore/compat/uncertainty.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/cache/result_cache.hpp"
#include "simcore/planning/comparison/expected_work.hpp"
#include "simcore/planning/comparison/starter.hpp"
#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/calibration_report.hpp"
#include "simcore/reports/decision/decision_summary.hpp"
#include "simcore/reports/explain.hpp"
#include "simcore/reports/fleet/gpu_use_text.hpp"
#include "simcore/reports/fleet_report.hpp"
#include "simcore/reports/money_report.hpp"
#include "simcore/reports/report.hpp"
#include "simcore/reports/uncertainty_report.hpp"
#include "simcore/reports/verdict/verdict_tables.hpp"

namespace rackcast::cli {
namespace {

struct CompareOptions {
  PlanOptions plan;
  bool json = false, progress = false, details = false;
  std::vector<std::string> variations;
  std::optional<std::string> explain, candidate;
  std::optional<int> samples;
};

void add_compare_flags(CLI::App& command, CompareOptions& options) {
  options.plan.add_flags(command);
  add_json_flag(command, options.json);
  add_progress_flag(command, options.progress);
  add_repeatable(command, "--vary", "AXIS=VALUE", options.variations,
                 "Add a copy of a candidate with a different " + listed(variation_axes(), "or"));
  add_value(command, "--explain", "FIGURE", options.explain,
            "Explain how a figure is calculated: a JSON key such as tco, or " + listed(figure_keys(), "or"))
      ->excludes("--json");
  add_number(command, "--draws", "N", options.samples, {5, 10'000},
             fmt::format("Estimate uncertainty from this many Monte Carlo samples; try {}", kUsualDraws))
      ->excludes("--explain");
  add_value(command, "--candidate", "NAME", options.candidate,
            "The candidate to vary, to explain or to show the roadmap of, or \"baseline\" (default: the first, and the "
            "best's roadmap)");
  command.add_flag("--details", options.details,
                   "Add every roadmap, cash flows, racks, bills of materials and every assumption with its source");
  command.footer(
      "Examples:\n  rackcast compare\n  rackcast example --out plan.json && rackcast compare plan.json --details\n"
      "  rackcast compare plan.json --vary gpu=B200 --vary nodes=6\n  rackcast compare plan.json --explain waits");
}

/// Prints a table of values and their sources as a list, because sources are too long for table cells.
void print_sourced(const std::string& title, const TextTable& table) {
  std::vector<std::string> lines;
  lines.reserve(table.rows.size());
  for (const auto& row : table.rows)
    lines.push_back(fmt::format("{}: {} [{}; {}]", row[0], row[1], trimmed(row[2] + ' ' + row[3]), row[4]));
  print_list(title, lines);
}

/// Returns the place of the candidate that `--candidate` names, in the result of `with_baseline_first`.
std::size_t named_place(const Plan& plan, const std::optional<std::string>& name) {
  if (!plan.existing) return candidate_index(plan, name);
  if (!name) return plan.candidates.empty() ? 0 : 1;
  const bool is_baseline = lowercase(*name) == "baseline" || lowercase(*name) == lowercase(kBaselineName);
  if (is_baseline && std::ranges::count(plan.candidates, *name, &Candidate::name) == 0) return 0;
  return 1 + candidate_index(plan, name);
}

void add_variations(const CompareOptions& options, const Catalog& base, Plan& plan) {
  if (options.variations.empty()) return;
  if (plan.existing && named_place(plan, options.candidate) == 0)
    throw InputError(
        "--vary",
        "the baseline buys nothing that could be varied. Name one of the plan's candidates with --candidate.");
  const Candidate original = plan.candidates[candidate_index(plan, options.candidate)];
  for (const std::string& variation : options.variations) {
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
  print_sourced("Inputs", inputs_with_keys(explanation));
  print_paragraph(
      "\"rackcast catalog quote PLAN KEY VALUE\" replaces an input that has a key in brackets with your own figure.");
}

/// Returns the option whose roadmap is shown by default: the recommended one, or else the nearest to feasible.
const CandidateResult* featured(const Comparison& comparison) {
  const Decision decision = decide(comparison);
  if (decision.best != nullptr) return decision.best;
  if (!decision.nearest.empty()) return decision.nearest.front();
  return comparison.baseline ? &*comparison.baseline : nullptr;
}

/// Prints a comparison from `with_baseline_first`, with the roadmap of one option if that is not null. Candidates'
/// names are too long for column headings, so columns are numbered, with a key.
void print_comparison(const Comparison& comparison, const std::vector<RankedFinding>& findings,
                      const CandidateResult* roadmap, bool details) {
  const auto key_of_column = [&](std::size_t column) {
    if (!comparison.baseline) return fmt::format("[{}]", column);
    return column == 1 ? std::string("[baseline]") : fmt::format("[{}]", column - 1);
  };
  const auto print_keyed = [&](TextTable table) {
    for (std::size_t column = 1; column <= table.candidates; ++column) table.header[column] = key_of_column(column);
    print_table(table);
  };
  if (!comparison.name.empty()) print_paragraph(comparison.name);
  if (comparison.has_jobs())
    fmt::print("{} over {}, policy {}\n\n", counted(comparison.workload.jobs, "job"),
               in_words(Seconds(comparison.workload.span_s)), comparison.policy);
  print_list("Recommendation", comparison.recommendation);
  if (const TextTable figures = key_figure_table(comparison); !figures.rows.empty()) print_table(figures);
  print_table(options_table(comparison));
  TextTable key{"Candidates", {}, "l"};
  for (const CandidateResult& candidate : comparison.candidates)
    key.rows.push_back({key_of_column(key.rows.size() + 1), candidate.is_baseline ? kBaselineName : candidate.name});
  print_table(key);
  print_keyed(comparison_table(comparison));
  if (comparison.has_jobs() && roadmap != nullptr && !roadmap->error && !details)
    print_table(roadmap_table(comparison, *roadmap));
  if (comparison.has_jobs() && comparison.candidates.size() > 1)
    std::ranges::for_each(yearly_tables(comparison), print_keyed);
  if (const auto& uncertainty = comparison.uncertainty) {
    print_list("Uncertainty", uncertainty->summary);
    print_keyed(range_table(*uncertainty, comparison.currency));
    print_table(tornado_table(*uncertainty, comparison.currency));
  }
  for (const TextTable& table : before_and_after_tables(comparison)) print_keyed(table);
  print_keyed(cost_table(comparison));
  std::ranges::for_each(rent_tables(comparison), [](const TextTable& table) { print_table(table); });
  print_keyed(own_or_rent_table(comparison));
  print_keyed(facility_table(comparison));
  if (comparison.has_jobs()) print_keyed(gpu_time_table(comparison));
  if (!comparison.service_choices.empty()) print_table(service_choice_table(comparison));
  for (const TextTable& table : service_tables(comparison)) print_keyed(table);
  print_findings(findings, comparison.currency);
  if (details) print_list("Notes", candidate_notes(comparison));
  print_list("Slurm settings that are not modelled", comparison.ignored_settings);
  const TextTable assumptions = assumptions_table(comparison);
  if (!details) {
    fmt::print("--details adds roadmaps, cash flows, racks, bills of materials, and {} with their sources.\n",
               counted(assumptions.rows.size(), "assumption"));
    return;
  }
  if (comparison.has_jobs()) {
    print_keyed(wait_by_size_table(comparison));
    print_keyed(wait_by_account_table(comparison));
    for (const TextTable& table : wait_by_group_tables(comparison)) print_keyed(table);
    print_table(cloud_table(comparison));
  }
  for (const CandidateResult& candidate : comparison.candidates) {
    if (candidate.error) continue;
    std::vector<std::string> steps = roadmap_steps(candidate, comparison);
    std::ranges::move(partition_layouts(candidate), std::back_inserter(steps));
    print_list(candidate.name, steps);
    for (const TextTable& table :
         {roadmap_table(comparison, candidate), owning_flow_table(candidate, comparison.currency),
          growth_table(candidate), rack_table(candidate)})
      print_table(table);
    if (candidate.is_baseline) continue;
    print_table(bill_table(candidate, comparison.currency));
    print_table(depreciation_table(candidate, comparison.currency));
  }
  print_sourced(assumptions.title, assumptions);
}

/// Prints the error of each candidate that could not be simulated. Returns whether there was any.
bool report_failed_candidates(const Comparison& comparison) {
  bool any = false;
  for (const CandidateResult& candidate : comparison.candidates) {
    if (!candidate.error) continue;
    print_error(fmt::format("{}: {}", in_quotes(candidate.name), *candidate.error));
    any = true;
  }
  return any;
}

/// Notes whether any simulation failed. A result may leave out an optional one that did, and must not be cached then.
class WatchedSimulator : public ForkingSimulator {
 public:
  [[nodiscard]] std::vector<TaskResult> run(const std::vector<Task>& tasks, const Progress& progress) override {
    std::vector<TaskResult> results = ForkingSimulator::run(tasks, progress);
    has_failed_ |= std::ranges::any_of(results, [](const TaskResult& result) { return result.error.has_value(); });
    return results;
  }
  [[nodiscard]] bool has_failed() const { return has_failed_; }

 private:
  bool has_failed_ = false;
};

Comparison compare_with_ranges(const Plan& plan, const Catalog& catalog, std::optional<int> samples,
                               Simulator& simulator, ProgressReporter& progress) {
  const ExpectedWork work(plan);
  const auto [loading, comparing, sampling] =
      split_progress(progress.callback(), work.loading(), work.comparing(), work.uncertainty(samples));
  const Trace trace = load_workload(plan.workload, loading);
  Comparison comparison = compare(plan, trace, catalog, simulator, comparing, progress.year_listener());
  if (samples) add_uncertainty(comparison, *samples, plan, trace, catalog, simulator, sampling);
  return comparison;
}

int run_compare(const CompareOptions& options) {
  const Catalog catalog = personal_catalog();
  Plan plan = dated(options.plan.load(catalog));
  // An existing estate can be forecast by itself.
  if (!plan.existing) options.plan.require_candidates(plan);
  add_variations(options, catalog, plan);
  const std::size_t named = named_place(plan, options.candidate);
  if (options.explain && !is_explainable(*options.explain))
    throw InputError("--explain", unknown("figure", *options.explain, figure_keys()));
  WatchedSimulator simulator;
  options.plan.use_cache(simulator);
  ProgressReporter progress(options.progress);
  const CachedResult cached(options.json ? simulator.cache : std::nullopt,
                            fmt::format("compare {}", options.samples.value_or(0)), plan, catalog);
  if (const auto json = cached.load()) {
    progress.finish();
    fmt::print("{}", *json);
    print_warnings(from_json_text<Comparison>(*json).warnings);
    return 0;
  }
  const Comparison comparison = compare_with_ranges(plan, catalog, options.samples, simulator, progress);
  progress.finish();
  const Comparison shown = with_baseline_first(comparison);
  if (options.explain) {
    print_explanation(explain_with_plan(shown, named, *options.explain, plan, *catalog_of(plan, catalog)));
  } else if (options.json) {
    const std::string json = to_json_text(comparison);
    fmt::print("{}", json);
    if (!simulator.has_failed()) cached.store(json);
  } else {
    print_comparison(shown, ranked_findings(comparison, plan, catalog),
                     options.candidate ? &shown.candidates[named] : featured(shown), options.details);
  }
  print_warnings(comparison.warnings);
  return report_failed_candidates(shown) ? 1 : 0;
}

}  // namespace

Command compare_command() {
  return make_command("compare", "Replay a plan's workload on each candidate, and compare owning with renting",
                      add_compare_flags, run_compare);
}

}  // namespace rackcast::cli
