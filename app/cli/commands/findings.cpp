#include <fmt/core.h>

#include "app/cli/commands/commands.hpp"
#include "app/cli/finding_lines.hpp"
#include "app/cli/messages.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/plan_options.hpp"
#include "app/cli/terminal.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/compat/compare.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/comparison/expected_work.hpp"
#include "simcore/planning/plan/names/candidate_names.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/findings/findings_json.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {
namespace {

struct FindingsOptions {
  PlanOptions plan;
  bool json = false, progress = false;
  std::optional<int> fix;
  OutputFile out;
};

void add_findings_flags(CLI::App& command, FindingsOptions& options) {
  options.plan.add_flags(command);
  add_json_flag(command, options.json);
  add_progress_flag(command, options.progress);
  CLI::Option* fix = add_number(command, "--fix", "N", options.fix, {1, 10'000}, "Apply the fix of this finding");
  CLI::Option* out = options.out.add_flag(command, "FILE", "Write the plan with that fix to this new file");
  fix->needs(out);
  out->needs(fix);
  command.footer("Examples:\n  rackcast findings plan.json\n  rackcast findings plan.json --fix 1 --out fixed.json");
}

/// Returns the fix that `--fix` names. Throws InputError if there is none.
Fix numbered_fix(const std::vector<RankedFinding>& findings, int number) {
  std::vector<std::string> fixable;
  for (std::size_t index = 0; index < findings.size(); ++index) {
    if (findings[index].fix) fixable.push_back(std::to_string(index + 1));
  }
  const std::string others = fixable.empty() ? "No finding has a fix." : "Give " + listed(fixable, "or") + '.';
  if (number > std::ssize(findings))
    throw InputError("--fix", fmt::format("the plan has {}. {}", counted(findings.size(), "finding"), others));
  const RankedFinding& finding = findings[static_cast<std::size_t>(number - 1)];
  if (!finding.fix)
    throw InputError("--fix", fmt::format("finding {} has no automatic fix, so look at {} in the plan. {}", number,
                                          finding.path, others));
  return *finding.fix;
}

void write_fixed_plan(const Plan& plan, const Fix& fix, const Catalog& catalog, const std::string& file) {
  Plan fixed = plan;
  fix.apply(fixed);
  keep_names_true(plan, fixed);
  (void)parse_plan(to_json_text(fixed, {}), "the plan with that fix", {}, catalog);
  keep_prices(fixed, catalog, today());
  save_plan(fixed, file);
}

int run_findings(const FindingsOptions& options) {
  const Catalog catalog = personal_catalog();
  const Plan written = options.plan.load(catalog);
  const Plan plan = dated(written);
  if (!plan.existing) options.plan.require_candidates(plan);
  ForkingSimulator simulator;
  options.plan.use_cache(simulator);
  options.out.check(plan, options.plan.file);
  options.out.check_is_new();
  ProgressReporter progress(options.progress);
  const ExpectedWork work(plan);
  const auto [loading, comparing] = split_progress(progress.callback(), work.loading(), work.comparing());
  const Comparison comparison = compare(plan, load_workload(plan.workload, loading), catalog, simulator, comparing);
  progress.finish();
  const std::vector<RankedFinding> findings = ranked_findings(comparison, plan, catalog);
  std::string applied;
  if (options.fix && options.out.path) {
    const Fix fix = numbered_fix(findings, *options.fix);
    write_fixed_plan(written, fix, catalog, *options.out.path);
    applied = fmt::format("Wrote {} with the fix of finding {}: {}.", *options.out.path, *options.fix, fix.label);
  }
  if (options.json) {
    fmt::print("{}", findings_json(findings, comparison.currency));
  } else if (!applied.empty()) {
    print_paragraph(applied);
  } else if (findings.empty()) {
    print_paragraph("There are no findings.");
  } else {
    print_findings(findings, comparison.currency);
  }
  return 0;
}

}  // namespace

Command findings_command() {
  return make_command("findings", "List what could change a plan's verdict, by the money at stake, or apply a fix",
                      add_findings_flags, run_findings);
}

}  // namespace rackcast::cli
