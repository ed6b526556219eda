#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands/commands.hpp"
#include "app/cli/messages.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/plan_options.hpp"
#include "app/cli/slurm_executor.hpp"
#include "app/cli/sweep_folder.hpp"
#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/comparison/expected_work.hpp"
#include "simcore/planning/plan/prices.hpp"

namespace rackcast::cli {
namespace {

struct SweepOptions {
  PlanOptions plan;
  bool json = false, progress = false;
  std::vector<std::string> axes, sbatch_options;
  OutputFile out;
  std::optional<std::string> work_dir;
  std::string executor = "local";
  int retries = 2;

  [[nodiscard]] bool on_slurm() const { return executor == "slurm"; }
};

void add_sweep_flags(CLI::App& command, SweepOptions& options) {
  options.plan.add_flags(command);
  add_json_flag(command, options.json);
  add_progress_flag(command, options.progress);
  add_repeatable(command, "--set", "FIELD=VALUES", options.axes, "A plan key and its values, as A,B or FROM..TO[:STEP]")
      ->required();
  options.out.add_flag(command, "FILE.csv");
  add_value(command, "--work-dir", "DIR", options.work_dir,
            "Keep finished parts in this folder, so that the sweep can resume");
  add_value(command, "--executor", "local|slurm", options.executor,
            "Run on this machine, or as a Slurm job array (default: local)")
      ->check(one_of({"local", "slurm"}));
  add_repeatable(command, "--sbatch", "OPTION", options.sbatch_options,
                 "An option for sbatch, as in --sbatch=--partition=short");
  add_number(command, "--retries", "N", options.retries, {0, 100}, "How often to resubmit a failed Slurm task")
      ->capture_default_str();
  command.footer(
      "Examples:\n"
      "  rackcast sweep plan.json --set 'candidates[0].nodes[0].count=2..8' --set years=3,5 --out sweep.csv\n"
      "  rackcast sweep plan.json --set workload.growth=0..0.4:0.01 --executor slurm --work-dir /scratch/sweep");
}

void check_executor_flags(const SweepOptions& options) {
  if (options.on_slurm() && !options.work_dir)
    throw InputError("--executor slurm", "the tasks need a folder that the nodes can see. Name one with --work-dir.");
  if (options.on_slurm() && (options.plan.cache || options.plan.user_cache))
    throw InputError(options.plan.cache ? "--cache" : "--user-cache",
                     "Slurm tasks do not use the replay cache. Leave this flag out.");
  if (!options.on_slurm() && !options.sbatch_options.empty())
    throw InputError("--sbatch", "this flag applies only to Slurm. Add --executor slurm.");
}

/// Creates the work folder, and checks every file that the sweep will write against every file that it reads.
void prepare_sweep_outputs(const SweepOptions& options, const Plan& plan,
                           const std::vector<std::filesystem::path>& inputs) {
  const auto check = [&](const OutputFile& output) {
    output.check(plan, options.plan.file);
    output.check(inputs);
  };
  if (options.work_dir) {
    create_folder(*options.work_dir, "--work-dir");
    const std::vector<std::filesystem::path> setup = SweepFolder::setup_files(*options.work_dir);
    for (const std::filesystem::path& file : setup) check({file.string()});
    options.out.check(setup);
    options.out.check(SweepFolder::part_files(*options.work_dir));
  }
  check(options.out);
}

SweepTable run_in_folder(const std::string& work_dir, const SweepOptions& options, Simulator& simulator,
                         const Progress& progress) {
  SweepFolder folder(work_dir);
  options.on_slurm() ? run_on_slurm(folder, options.sbatch_options, options.retries, progress)
                     : folder.run_locally(simulator, progress);
  return folder.merged();
}

int run_sweep(const SweepOptions& options) {
  check_executor_flags(options);
  const Catalog catalog = personal_catalog();
  const Plan plan = options.plan.load(catalog);
  if (!plan.existing) options.plan.require_candidates(plan);
  Sweep sweep(dated(plan), options.axes, catalog);
  ForkingSimulator simulator;
  options.plan.use_cache(simulator);
  ProgressReporter progress(options.progress);
  const ExpectedWork work(plan);
  const auto [loading, points] = split_progress(progress.callback(), work.loading(), work.scenarios(sweep.points()));
  sweep.check(loading);
  if (options.out.path || options.work_dir) {
    const std::vector<std::filesystem::path> inputs = sweep.input_files();
    prepare_sweep_outputs(options, plan, inputs);
    if (options.work_dir) SweepFolder::prepare(*options.work_dir, plan, options.axes, inputs, catalog);
  }
  const Progress sweeping = begin_stage(points, {StageKind::kSweep});
  const SweepTable table = options.work_dir
                               ? run_in_folder(*options.work_dir, options, simulator, sweeping)
                               : sweep.tabulate(0, sweep.points(), headline_sweep_format(), simulator, sweeping);
  progress.finish();
  if (options.json || !options.out.path) fmt::print("{}", options.json ? to_json_text(table) : to_csv(table));
  const auto error_column = static_cast<std::size_t>(std::ranges::find(table.columns, "error") - table.columns.begin());
  const auto failed = std::ranges::count_if(table.rows, [&](const auto& row) { return !row.at(error_column).empty(); });
  if (failed > 0) {
    print_warnings({counted(static_cast<std::size_t>(failed), "row") +
                    " could not be computed. The column \"error\" gives the reason."});
  }
  if (options.out.path) write_file(*options.out.path, to_csv(table));
  return 0;
}

struct SweepPartOptions {
  std::string work_dir;
  std::size_t part = 0;
};

void add_sweep_part_flags(CLI::App& command, SweepPartOptions& options) {
  command.group("");  // hides the command, which only Slurm tasks run
  command.add_option("DIR", options.work_dir, "The sweep's work folder")->required();
  command.add_option("PART", options.part, "The index of the part to run")->required();
}

int run_sweep_part(const SweepPartOptions& options) {
  ForkingSimulator simulator;
  SweepFolder(options.work_dir).run_part(options.part, simulator);
  return 0;
}

}  // namespace

Command sweep_command() {
  return make_command("sweep", "Compare the candidates at every combination of some plan values, as CSV",
                      add_sweep_flags, run_sweep);
}

Command sweep_part_command() {
  return make_command("sweep-part", "Run one Slurm task of a sweep", add_sweep_part_flags, run_sweep_part);
}

}  // namespace rackcast::cli
