#include <fmt/core.h>

#include "app/cli/commands/commands.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/terminal.hpp"
#include "hardware_db/support/files.hpp"
#include "simcore/compat/estimate.hpp"
#include "simcore/reports/estimate_report.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {
namespace {

struct RefitOptions {
  std::optional<std::string> tables;
  OutputFile out;
  bool json = false;
};

void add_refit_flags(CLI::App& command, RefitOptions& options) {
  add_value(command, "--tables", "DIR", options.tables,
            "A folder of tables like resources/measurements (default: the built-in tables)");
  options.out.add_flag(command, "FILE.json",
                       "Write the fitted constants, as a replacement for resources/catalog/constants.json");
  add_json_flag(command, options.json);
}

std::vector<std::filesystem::path> csv_files_in(const std::string& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code ignored;  // reading the tables reports a missing folder
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ".csv") files.push_back(entry.path());
  }
  return files;
}

int run_refit(const RefitOptions& options) {
  options.out.check(options.tables ? csv_files_in(*options.tables) : std::vector<std::filesystem::path>());
  const Refit fit = refit({options.tables, Catalog::built_in()}, Catalog::built_in());
  if (options.out.path) write_file(*options.out.path, constants_file(fit, today()));
  if (options.json) {
    fmt::print("{}", to_json_text(fit));
    return 0;
  }
  for (const TextTable& table : refit_tables(fit)) print_table(table);
  print_list("Notes", refit_notes(fit));
  return 0;
}

}  // namespace

Command refit_command() {
  return make_command("refit", "Fit the performance models to published measurements, and show their errors",
                      add_refit_flags, run_refit);
}

}  // namespace rackcast::cli
