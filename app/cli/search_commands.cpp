#include <fmt/core.h>

#include <utility>

#include "app/cli/commands.hpp"
#include "app/cli/slurm_executor.hpp"
#include "app/cli/terminal.hpp"
#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/compat/optimize.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/search_report.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {
namespace {

/// By way of the plan's text, so that the flags are checked by the same rules.
Plan with_search_flags(Plan plan, const Arguments& arguments, const Catalog& catalog) {
  const auto take = [](auto& target, const auto& given) {
    if (given != std::remove_cvref_t<decltype(given)>{}) target = given;
  };
  take(plan.budget, arguments.budget);
  take(plan.site.max_it_kw, arguments.max_kw);
  take(plan.site.max_racks, arguments.max_racks);
  SearchSpec& search = plan.search;
  const SearchSpec& flags = arguments.search;
  for (const auto member : {&SearchSpec::wait_hours, &SearchSpec::min_vram_gb, &SearchSpec::storage_tb})
    take(search.*member, flags.*member);
  for (const auto member : {&SearchSpec::gpus, &SearchSpec::fabrics, &SearchSpec::tiers})
    take(search.*member, flags.*member);
  for (const auto member : {&SearchSpec::max_nodes, &SearchSpec::effort}) take(search.*member, flags.*member);
  take(search.gpus_per_node, flags.gpus_per_node);
  take(search.burst_after_hours, flags.burst_after_hours);
  search.max_designs = arguments.max_designs.value_or(search.max_designs);
  search.mixes &= flags.mixes;
  search.burst &= flags.burst;
  return parse_plan(to_json_text(plan, {}), "the flags", {}, catalog);
}

void print_front(const Comparison& result) {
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
  print_list("Designs, as nodes x GPUs in each", key);
  print_paragraph(fmt::format("Throughput is in {} hours a year. --out writes a plan that has these as its candidates.",
                              result.reference_gpu));
}

SweepTable sweep_in_folder(const Arguments& arguments, const std::string& place, const Plan& plan,
                           const Catalog& catalog, const Progress& progress) {
  SweepFolder::prepare(place, plan, arguments.axes, catalog);
  SweepFolder folder(place);
  ForkingSimulator simulator;
  use_cache(arguments, simulator);
  arguments.executor == "slurm" ? run_on_slurm(folder, arguments.sbatch_options, arguments.retries, progress)
                                : folder.run_here(simulator, progress);
  return folder.merged();
}

}  // namespace

int run_optimize(const Arguments& arguments) {
  refuse_to_overwrite_plan(arguments);
  const Catalog catalog = personal_catalog();
  Plan plan = with_search_flags(named_plan(arguments, catalog), arguments, catalog);
  const auto as_of = std::exchange(plan.as_of, plan.as_of.value_or(today()));
  std::optional<ProgressBar> bar(arguments.progress);
  ForkingSimulator simulator;
  use_cache(arguments, simulator);
  const Comparison result =
      optimize(plan, load_workload(plan.workload), catalog, simulator, [&](double share) { bar->show(share); });
  bar.reset();
  arguments.json ? fmt::print("{}", to_json_text(result)) : print_front(result);
  print_warnings(result.warnings);
  if (!arguments.out) return 0;
  if (result.candidates.empty())
    throw InputError(*arguments.out, "not written, since there is no design. Relax a limit.");
  plan.as_of = as_of;
  plan.candidates.clear();
  for (const CandidateResult& design : result.candidates) adopt(plan, design, catalog);
  keep_prices(plan, catalog, today());
  save_plan(plan, *arguments.out);
  return 0;
}

int run_sweep(const Arguments& arguments) {
  if (arguments.executor == "slurm" && !arguments.work_dir)
    throw InputError("--executor slurm", "the tasks need a folder that the nodes can see. Name one with --work-dir.");
  if (arguments.executor == "slurm" && arguments.cache)
    throw InputError("--cache", "Slurm's tasks keep no replays. Leave it out.");
  if (arguments.executor != "slurm" && !arguments.sbatch_options.empty())
    throw InputError("--sbatch", "this is for Slurm. Add --executor slurm.");
  const Catalog catalog = personal_catalog();
  const Plan plan = plan_to_compare(arguments, catalog);
  refuse_to_overwrite_input(arguments, plan);
  Sweep sweep(plan, arguments.axes, catalog);
  sweep.check();
  std::optional<ProgressBar> bar(arguments.progress);
  const Progress progress = [&](double share) { bar->show(share); };
  ForkingSimulator simulator;
  use_cache(arguments, simulator);
  const SweepTable table = arguments.work_dir ? sweep_in_folder(arguments, *arguments.work_dir, plan, catalog, progress)
                                              : sweep.run(0, sweep.points(), simulator, progress);
  bar.reset();
  if (arguments.json || !arguments.out) fmt::print("{}", arguments.json ? to_json_text(table) : to_csv(table));
  const auto failed = std::ranges::count_if(table.rows, [](const auto& row) { return !row.back().empty(); });
  if (failed > 0)
    print_warnings({counted(static_cast<std::size_t>(failed), "row") +
                    " could not be worked out. The column \"error\" says why."});
  if (arguments.out) write_file(*arguments.out, to_csv(table));
  return 0;
}

int run_sweep_part(const Arguments& arguments) {
  ForkingSimulator simulator;
  SweepFolder(arguments.work_dir.value_or("")).run_part(arguments.part, simulator);
  return 0;
}

}  // namespace rackcast::cli
