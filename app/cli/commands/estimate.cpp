#include <fmt/core.h>

#include <set>

#include "app/cli/commands/commands.hpp"
#include "app/cli/messages.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/plan_options.hpp"
#include "app/cli/terminal.hpp"
#include "hardware_db/support/files.hpp"
#include "simcore/compat/estimate.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/plan/input_files.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/calibration_report.hpp"
#include "simcore/reports/estimate_report.hpp"

namespace rackcast::cli {
namespace {

struct EstimateOptions {
  Subject subject = Subject::kTraining;
  Fields::Values fields;
  std::optional<std::string> cases;
  OutputFile out;
  std::vector<std::filesystem::path> profiles;
  bool json = false;
};

void add_case_flags(CLI::App& command, EstimateOptions& options, const char* examples) {
  for (const CaseField& field : case_fields(options.subject))
    add_value(command, flag_name(field.name), "X", options.fields[field.name], field.help)->group(field.group);
  CLI::Option* cases =
      add_value(command, "--cases", "FILE.csv", options.cases,
                "Estimate each row of a table. Columns are named like the flags, which fill blank cells");
  options.out.add_flag(command, "FILE.csv", "Write the estimated rows to this file instead of standard output")
      ->needs(cases);
  add_profile_flag(command, options.profiles);
  add_json_flag(command, options.json);
  // A callback, so that other commands do not have to load the catalogue.
  command.footer([examples] {
    const Catalog& catalog = Catalog::built_in();
    return word_list("Models:", built_in_models().ids()) + word_list("\nGPUs:", catalog.gpus.ids()) +
           word_list("\nFabrics:", catalog.fabrics.ids()) + "\n\nExamples:\n" + examples;
  });
}

void add_training_flags(CLI::App& command, EstimateOptions& options) {
  options.subject = Subject::kTraining;
  add_case_flags(command, options,
                 "  rackcast estimate training --model llama-3-70b --gpu H100-SXM --gpus 64 --fabric roce-100\n"
                 "  rackcast estimate training --model config.json --gpu L40S --method qlora");
}

void add_inference_flags(CLI::App& command, EstimateOptions& options) {
  options.subject = Subject::kInference;
  add_case_flags(command, options,
                 "  rackcast estimate inference --model llama-3-70b --gpu H200-SXM --gpus 2 --concurrency 32\n"
                 "  rackcast estimate inference --model llama-3-70b --gpu B200 --concurrency 200 --max-tpot-ms 40");
}

template <typename Result>
void print_estimate(const Result& estimate, bool json) {
  if (json) return fmt::print("{}", to_json_text(estimate));
  print_list("Estimate", estimate.summary);
  for (const TextTable& table : estimate_tables(estimate)) print_table(table);
  if (!estimate.measured.empty()) print_table(measured_table(estimate.measured));
  print_list("Notes", estimate.notes);
}

/// Reads the table of cases, and fills its blank cells from the flags.
FieldTable read_case_table(const std::string& file, const Fields::Values& flags) {
  FieldTable table = parse_table(decode_text(read_file(file)), file, {"gpu", "model", "layers"});
  for (Fields& row : table.rows) {
    for (const auto& [name, value] : flags) {
      if (!value.empty() && !row.has(name)) row.set(name, value);
    }
  }
  return table;
}

/// Returns a plan that reads the same files as the cases do. A case names a model and a request log as a service does.
Plan plan_with_case_files(const FieldTable& table, const std::vector<std::filesystem::path>& profiles) {
  std::set<std::pair<std::string, std::optional<std::string>>> named;
  for (const Fields& row : table.rows) named.emplace(row.text("model").value_or(""), row.text("requests"));
  Plan plan{.profiles = profiles};
  for (const auto& [model, requests] : named) {
    ServiceSpec& service = plan.services.emplace_back();
    service.model = model;
    service.requests = requests;
  }
  return plan;
}

void estimate_cases(const std::string& file, const EstimateOptions& options, const Catalog& catalog,
                    Simulator& simulator) {
  if (options.json && !options.out.path)
    throw InputError("--json", "--cases prints CSV. Leave this flag out, or give --out for the CSV.");
  const MeasuredCatalog measured = with_profiles(catalog, options.profiles);
  print_warnings(measured.warnings);
  const FieldTable table = read_case_table(file, options.fields);
  options.out.check({file});
  options.out.check(input_files(plan_with_case_files(table, options.profiles)));
  options.out.write_or_print(estimate_table(options.subject, table, measured.catalog, simulator));
  const CasesReport report = report_on(options.subject, table);
  if (options.json) fmt::print("{}", to_json_text(report));
  print_warnings(report.warnings);
}

int run_estimate(const EstimateOptions& options) {
  const Catalog catalog = personal_catalog();
  ForkingSimulator simulator;
  if (options.cases) {
    estimate_cases(*options.cases, options, catalog, simulator);
  } else if (options.subject == Subject::kTraining) {
    print_estimate(calibrated_training(Fields(options.fields), catalog, options.profiles, simulator), options.json);
  } else {
    print_estimate(calibrated_inference(Fields(options.fields), catalog, options.profiles, simulator), options.json);
  }
  return 0;
}

}  // namespace

Command estimate_command() {
  return {"estimate", "Estimate the memory use and speed of a language model, in training or inference",
          [](CLI::App& command) {
            command.require_subcommand(1);
            return Action();
          }};
}

Command estimate_training_command() {
  return make_command("estimate training",
                      "Estimate step time and memory, and find the fastest parallel layout that fits",
                      add_training_flags, run_estimate);
}

Command estimate_inference_command() {
  return make_command("estimate inference", "Estimate tokens per second and latency, or the GPUs that a service needs",
                      add_inference_flags, run_estimate);
}

}  // namespace rackcast::cli
