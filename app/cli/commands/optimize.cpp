#include <fmt/core.h>

#include <type_traits>

#include "app/cli/commands/commands.hpp"
#include "app/cli/messages.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/plan_options.hpp"
#include "app/cli/terminal.hpp"
#include "simcore/compat/optimize.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/search_report.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {
namespace {

struct OptimizeOptions {
  PlanOptions plan;
  bool json = false, progress = false;
  std::optional<double> budget, max_kw;
  std::optional<int> max_racks, max_designs;
  SearchSpec search;
  OutputFile out;
};

void add_constraint_flags(CLI::App& command, OptimizeOptions& options) {
  const HelpSection section(command, "Constraints, which override the plan's");
  add_number(command, "--budget", "AMOUNT", options.budget, {0, 1e15},
             "Limit on the capital cost, in the plan's currency");
  add_number(command, "--wait-hours", "N", options.search.wait_hours, {0, 1e5},
             "Limit on the 95th percentile of queue wait");
  add_number(command, "--max-kw", "N", options.max_kw, {0.1, 1e7}, "Limit on nameplate power, in kW");
  add_number(command, "--max-racks", "N", options.max_racks, {1, 1e5}, "Limit on the number of racks");
  add_number(command, "--min-vram-gb", "N", options.search.min_vram_gb, {1, 1e4}, "Minimum memory per GPU");
}

void add_search_space_flags(CLI::App& command, SearchSpec& search) {
  const HelpSection section(command, "Search space");
  add_comma_list(command, "--gpus", search.gpus, "GPU models (default: current models, and those of the candidates)");
  add_comma_list(command, "--gpus-per-node", search.gpus_per_node, "Numbers of GPUs per node");
  add_comma_list(command, "--fabrics", search.fabrics, "Network fabrics");
  add_comma_list(command, "--tiers", search.tiers, "Storage tiers for the jobs' working data");
  add_comma_list(command, "--burst-after-hours", search.burst_after_hours,
                 "Queue waits after which jobs burst to the cloud");
  add_number(command, "--storage-tb", "N", search.storage_tb, {0.1, 1e7},
             "Storage capacity (default: the first candidate's, or what the jobs need)");
  add_number(command, "--max-nodes", "N", search.max_nodes, {1, 20'000}, "Largest number of nodes to buy");
  command.add_flag_callback("--no-mixes", [&search] { search.mixes = false; }, "Use one type of node per design");
  command.add_flag_callback(
             "--no-burst", [&search] { search.burst = false; }, "Do not use cloud bursting")
      ->excludes("--burst-after-hours");
}

void add_optimize_flags(CLI::App& command, OptimizeOptions& options) {
  options.plan.add_flags(command);
  add_json_flag(command, options.json);
  add_progress_flag(command, options.progress);
  add_constraint_flags(command, options);
  add_search_space_flags(command, options.search);
  add_number(command, "--effort", "N", options.search.effort, {10, 1e6},
             "Number of replays to run (default: 40 to 600, depending on the trace's size)");
  add_number(command, "--max-designs", "N", options.max_designs, {2, 1000},
             "Largest number of designs to report (default: 30)");
  options.out.add_flag(command, "FILE.json", "Write a plan that has the designs as its candidates");
  command.footer(
      "With --cache, an interrupted search resumes where it stopped.\n\nExamples:\n"
      "  rackcast optimize plan.json --budget 1500000 --wait-hours 4 --out designs.json\n"
      "  rackcast optimize plan.json --max-kw 40 --gpus H200-SXM,B200 --no-burst");
}

/// Applies the flags to the plan. The result passes through the plan's text, so that the plan reader validates them.
Plan with_search_flags(Plan plan, const OptimizeOptions& options, const Catalog& catalog) {
  const auto override_if_given = [](auto& target, const auto& given) {
    if (given != std::remove_cvref_t<decltype(given)>{}) target = given;
  };
  override_if_given(plan.budget, options.budget);
  override_if_given(plan.site.max_it_kw, options.max_kw);
  override_if_given(plan.site.max_racks, options.max_racks);
  SearchSpec& search = plan.search;
  const SearchSpec& flags = options.search;
  for (const auto member : {&SearchSpec::wait_hours, &SearchSpec::min_vram_gb, &SearchSpec::storage_tb})
    override_if_given(search.*member, flags.*member);
  for (const auto member : {&SearchSpec::gpus, &SearchSpec::fabrics, &SearchSpec::tiers})
    override_if_given(search.*member, flags.*member);
  for (const auto member : {&SearchSpec::max_nodes, &SearchSpec::effort})
    override_if_given(search.*member, flags.*member);
  override_if_given(search.gpus_per_node, flags.gpus_per_node);
  override_if_given(search.burst_after_hours, flags.burst_after_hours);
  search.max_designs = options.max_designs.value_or(search.max_designs);
  search.mixes &= flags.mixes;
  search.burst &= flags.burst;
  return parse_plan(to_json_text(plan, {}), "the flags", {}, catalog);
}

void print_designs(const Comparison& result) {
  print_list("Recommendation", result.recommendation);
  if (result.candidates.empty()) return;
  TextTable table = front_table(result);
  std::vector<std::string> key;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    table.rows[row].front() = fmt::format("[{}]", row + 1);
    key.push_back(fmt::format("[{}] {}. {}", row + 1, result.candidates[row].name,
                              result.candidates[row].found.value_or(Found{}).binding));
  }
  print_table(table);
  print_list("Designs, as nodes x GPUs per node", key);
  print_paragraph(
      fmt::format("Throughput is in {} hours per year. --out writes a plan that has these as its candidates.",
                  result.reference_gpu));
}

int run_optimize(const OptimizeOptions& options) {
  ForkingSimulator simulator;
  options.plan.use_cache(simulator);
  options.out.check_is_new();
  const Catalog catalog = personal_catalog();
  Plan plan = with_search_flags(options.plan.load(catalog), options, catalog);
  options.out.check(plan, options.plan.file);
  ProgressReporter progress(options.progress);
  const Comparison result =
      optimize(dated(plan), load_workload(plan.workload), catalog, simulator, progress.callback());
  progress.finish();
  options.json ? fmt::print("{}", to_json_text(result)) : print_designs(result);
  print_warnings(result.warnings);
  if (!options.out.path) return 0;
  if (result.candidates.empty())
    throw InputError(*options.out.path, "not written, because no design meets the constraints. Relax one of them.");
  plan.candidates.clear();
  for (const CandidateResult& design : result.candidates) adopt(plan, design, catalog);
  keep_prices(plan, catalog, today());
  save_plan(plan, *options.out.path);
  return 0;
}

}  // namespace

Command optimize_command() {
  return make_command("optimize", "Search for the best designs within limits on cost, power, space and queue wait",
                      add_optimize_flags, run_optimize);
}

}  // namespace rackcast::cli
