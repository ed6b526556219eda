#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simcore/calibration/calibrate.hpp"
#include "simcore/planning/comparison/starter.hpp"
#include "simcore/simulator.hpp"
#include "workloads/readers/fields.hpp"

namespace rackcast::cli {

/// Every flag of every command, as typed.
struct Arguments {
  std::optional<std::string> plan;
  std::vector<std::string> traces;
  std::vector<std::string> map;
  ReadOptions reading;
  std::optional<double> demand_factor;
  std::optional<int> seed;
  bool anonymise = false;
  bool gpu_jobs_only = false;
  bool json = false;
  bool details = false;
  bool progress = false;
  std::optional<std::string> out;

  std::optional<int> nodes;
  UniformMachine machine;
  std::optional<std::string> slurm, policy;
  std::optional<double> availability, limit_multiple;
  int repeats = 1;
  bool backtest = false;

  WorkloadProfile profile;
  std::vector<std::string> groups, deadlines;

  Fields::Values fields;
  std::optional<std::string> cases, tables;

  std::string example = "faculty", schema = "plan";
  std::optional<std::string> candidate;
  CatalogEntry entry;  ///< or the part of one that says which to show
  std::string price_list;

  std::vector<std::filesystem::path> measurements, profiles;
  CalibrationOptions calibration;

  Answers answers;
  bool names_gpu = false, names_class = false;
  std::vector<std::string> variations;
  std::optional<std::string> cache, explain;
  bool preview = false;

  std::optional<double> budget, max_kw;
  std::optional<int> max_racks, max_designs, draws;
  SearchSpec search;
  std::vector<std::string> axes, sbatch_options;
  std::string executor = "local";
  std::optional<std::string> work_dir;
  int retries = 2;
  std::size_t part = 0;

  std::string document = "comparison", paper = "a4";
  std::optional<std::string> funder;
  std::vector<std::filesystem::path> quotes;
};

/// From a file, or for "-" from standard input.
[[nodiscard]] Plan read_plan(const std::string& name, const Catalog& catalog);
/// The plan or the example that the arguments name.
[[nodiscard]] Plan named_plan(const Arguments& arguments, const Catalog& catalog);
/// The same with a date, and with at least one candidate.
[[nodiscard]] Plan plan_to_compare(const Arguments& arguments, const Catalog& catalog);
void apply_workload_flags(const Arguments& arguments, WorkloadSpec& workload);
void use_cache(const Arguments& arguments, Simulator& simulator);
void refuse_to_overwrite_input(const Arguments& arguments, const Plan& plan);

void refuse_to_overwrite_plan(const Arguments& arguments);
/// To the file of `--out`, or else to standard output.
void emit(const Arguments& arguments, std::string_view text);

// Each returns the exit status, or throws InputError.
int run_command_line(int argc, char** argv);
int run_start(const Arguments& arguments);
int run_inspect(const Arguments& arguments);
int run_replay(const Arguments& arguments);
int run_compare(const Arguments& arguments);
int run_hybrid(const Arguments& arguments);
int run_optimize(const Arguments& arguments);
int run_export(const Arguments& arguments);
int run_quotes(const Arguments& arguments);
int run_funder(const Arguments& arguments);
int run_sweep(const Arguments& arguments);
int run_sweep_part(const Arguments& arguments);
int run_catalog_show(const Arguments& arguments);
int run_catalog_set(const Arguments& arguments);
int run_catalog_unset(const Arguments& arguments);
int run_catalog_import(const Arguments& arguments);
int run_catalog_keep(const Arguments& arguments);
int run_catalog_refresh(const Arguments& arguments);
int run_training(const Arguments& arguments);
int run_inference(const Arguments& arguments);
int run_calibrate(const Arguments& arguments);
int run_accept(const Arguments& arguments);
int run_refit(const Arguments& arguments);
int run_generate(const Arguments& arguments);
int run_example(const Arguments& arguments);
int run_schema(const Arguments& arguments);

}  // namespace rackcast::cli
