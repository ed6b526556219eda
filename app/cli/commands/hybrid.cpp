#include <fmt/core.h>

#include "app/cli/commands/commands.hpp"
#include "app/cli/messages.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/plan_options.hpp"
#include "app/cli/terminal.hpp"
#include "simcore/compat/hybrid.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/comparison/expected_work.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/money_report.hpp"

namespace rackcast::cli {
namespace {

struct HybridOptions {
  PlanOptions plan;
  bool json = false, progress = false;
  std::optional<std::string> candidate;
};

void add_hybrid_flags(CLI::App& command, HybridOptions& options) {
  options.plan.add_flags(command);
  add_json_flag(command, options.json);
  add_progress_flag(command, options.progress);
  add_value(command, "--candidate", "NAME", options.candidate,
            "The candidate whose node count to vary (default: the first)");
}

int run_hybrid(const HybridOptions& options) {
  const Catalog catalog = personal_catalog();
  const Plan plan = dated(options.plan.load_with_candidates(catalog));
  ForkingSimulator simulator;
  options.plan.use_cache(simulator);
  ProgressReporter progress(options.progress);
  constexpr std::size_t kUsualSizes = 10;
  const ExpectedWork work(plan);
  const auto [loading, replaying] = split_progress(progress.callback(), work.loading(), work.evaluating(kUsualSizes));
  const HybridCurve curve = sweep_owned_nodes(plan, options.candidate.value_or(plan.candidates.front().name),
                                              load_workload(plan.workload, loading), catalog, simulator, replaying);
  progress.finish();
  if (options.json) {
    fmt::print("{}", to_json_text(curve));
  } else {
    print_list(curve.candidate, curve.summary);
    print_table(hybrid_table(curve));
  }
  print_warnings(curve.warnings);
  return 0;
}

}  // namespace

Command hybrid_command() {
  return make_command("hybrid", "Show cost and queue wait by the number of owned nodes, with cloud bursting",
                      add_hybrid_flags, run_hybrid);
}

}  // namespace rackcast::cli
