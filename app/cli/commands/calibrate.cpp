#include <fmt/core.h>

#include "app/cli/commands/commands.hpp"
#include "app/cli/measurement_options.hpp"
#include "app/cli/messages.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/terminal.hpp"
#include "simcore/calibration/calibrate.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/calibration_report.hpp"

namespace rackcast::cli {
namespace {

struct CalibrateOptions {
  MeasurementOptions measurements;
  CalibrationOptions hardware;
  bool json = false;
  OutputFile out;
};

void add_calibrate_flags(CLI::App& command, CalibrateOptions& options) {
  CalibrationOptions& hardware = options.hardware;
  options.measurements.add_flags(command);
  add_json_flag(command, options.json);
  options.out.add_flag(command, "PROFILE.json", "Save the profile to this file");
  add_value(command, "--fabric", "ID", hardware.fabric, "The fabric that the multi-node tests ran on");
  add_number(command, "--nics-per-node", "N", hardware.nics_per_node, {1, 72},
             "NICs per node that nccl-tests used (default: the fabric's default)");
  add_number(command, "--nodes", "N", hardware.nodes, {1, 1e6},
             "Number of nodes that nccl-tests ran on, if its output does not say");
  add_value(command, "--tier", "ID", hardware.tier, "The storage tier that the storage tests ran on");
  add_number(command, "--tier-tb", "TB", hardware.tier_tb, {0.1, 1e7},
             "Capacity of the measured storage (default: one drive or server)");
  command.footer(
      "Examples:\n  rackcast-probe --out node.json && rackcast calibrate node.json --out profile.json\n"
      "  rackcast calibrate node.json nccl.txt fio.json --fabric ib-ndr-400 --tier nfs-nvme --out profile.json\n"
      "  rackcast compare plan.json --profile profile.json");
}

void print_profile(const Profile& profile, const Catalog& catalog, const std::optional<std::string>& saved_as) {
  print_list("Profile", profile_summary(profile));
  for (const TextTable& table : profile_tables(profile, catalog)) print_table(table);
  print_list("Notes", profile.notes);
  print_paragraph(
      saved_as ? fmt::format(R"(To use it, add "profile": "{}" to a plan, or give --profile to compare or estimate.)",
                             *saved_as)
               : "The profile was not saved. Add --out PROFILE.json to save it.");
}

int run_calibrate(const CalibrateOptions& options) {
  options.out.check(options.measurements.files);
  const Catalog catalog = personal_catalog();
  CalibrationOptions hardware = options.hardware;
  hardware.gpu = options.measurements.gpu;
  const Profile profile = calibrate(load_readings(options.measurements.files), hardware, catalog);
  if (options.out.path) save_profile(profile, *options.out.path);
  options.json ? fmt::print("{}", to_json_text(profile)) : print_profile(profile, catalog, options.out.path);
  print_warnings(profile.flags);
  return 0;
}

}  // namespace

Command calibrate_command() {
  return make_command("calibrate", "Fit a profile to measurements of a real machine, for use in plans",
                      add_calibrate_flags, run_calibrate);
}

}  // namespace rackcast::cli
