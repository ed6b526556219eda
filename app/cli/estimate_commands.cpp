#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/cli/terminal.hpp"
#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/compat/estimate.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/calibration_report.hpp"
#include "simcore/reports/estimate_report.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {
namespace {

template <typename Result>
void print_estimate(const Result& estimate, bool json) {
  if (json) return fmt::print("{}", to_json_text(estimate));
  print_list("Estimate", estimate.summary);
  for (const TextTable& table : estimate_tables(estimate)) print_table(table);
  if (!estimate.measured.empty()) print_table(measured_table(estimate.measured));
  print_list("Notes", estimate.notes);
}

int run_estimate(Subject subject, const Arguments& arguments) {
  const Catalog catalog = personal_catalog();
  ForkingSimulator simulator;
  if (!arguments.cases) {
    const Fields question(arguments.fields);
    subject == Subject::kTraining
        ? print_estimate(calibrated_training(question, catalog, arguments.profiles, simulator), arguments.json)
        : print_estimate(calibrated_inference(question, catalog, arguments.profiles, simulator), arguments.json);
    return 0;
  }
  const MeasuredCatalog measured = with_profiles(catalog, arguments.profiles);
  print_warnings(measured.warnings);
  if (std::error_code absent; arguments.out && std::filesystem::equivalent(*arguments.cases, *arguments.out, absent))
    throw InputError(*arguments.out, "this file is also an input, and would be lost. Write to another.");
  if (arguments.json && !arguments.out)
    throw InputError("--json", "the estimates of --cases are CSV. Leave this out, or give --out for them.");
  FieldTable table =
      parse_table(decode_text(read_file(*arguments.cases)), *arguments.cases, {"gpu", "model", "layers"});
  for (Fields& row : table.rows) {
    for (const auto& [name, value] : arguments.fields) {
      if (!value.empty() && !row.has(name)) row.set(name, value);
    }
  }
  const std::string text = estimate_table(subject, table, measured.catalog, simulator);
  arguments.out ? write_file(*arguments.out, text) : fmt::print("{}", text);
  const CasesReport report = report_on(subject, table);
  if (arguments.json) fmt::print("{}", to_json_text(report));
  print_warnings(report.warnings);
  return 0;
}

}  // namespace

int run_training(const Arguments& arguments) { return run_estimate(Subject::kTraining, arguments); }
int run_inference(const Arguments& arguments) { return run_estimate(Subject::kInference, arguments); }

int run_refit(const Arguments& arguments) {
  const Refit fit = refit({arguments.tables, Catalog::built_in()}, Catalog::built_in());
  if (arguments.out) write_file(*arguments.out, constants_file(fit, today()));
  if (arguments.json) {
    fmt::print("{}", to_json_text(fit));
    return 0;
  }
  for (const TextTable& table : refit_tables(fit)) print_table(table);
  print_list("Notes", refit_notes(fit));
  return 0;
}

}  // namespace rackcast::cli
