#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/cli/terminal.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/compat/hybrid.hpp"
#include "simcore/compat/uncertainty.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/reports/calibration_report.hpp"
#include "simcore/reports/explain.hpp"
#include "simcore/reports/money_report.hpp"
#include "simcore/reports/uncertainty_report.hpp"

namespace rackcast::cli {
namespace {

/// As a list, since sources are too long for a table.
void print_sourced(const std::string& title, const TextTable& table) {
  std::vector<std::string> lines;
  lines.reserve(table.rows.size());
  for (const auto& row : table.rows)
    lines.push_back(fmt::format("{}: {} [{}; {}]", row[0], row[1], trimmed(row[2] + ' ' + row[3]), row[4]));
  print_list(title, lines);
}

void add_variations(const Arguments& arguments, const Catalog& base, Plan& plan) {
  const Candidate original = plan.candidates[candidate_index(plan, arguments.candidate)];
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

}  // namespace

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
    print_explanation(explain(comparison, candidate_index(plan, arguments.candidate), *arguments.explain));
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

}  // namespace rackcast::cli
