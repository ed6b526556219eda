#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "hardware_db/cluster/site.hpp"
#include "simcore/calibration/minimums.hpp"
#include "simcore/economics/cloud.hpp"
#include "simcore/economics/ownership.hpp"
#include "simcore/performance/service_spec.hpp"
#include "simcore/scheduling/slurm/slurm_site.hpp"
#include "workloads/models/job_class.hpp"
#include "workloads/readers/read_trace.hpp"
#include "workloads/synthesis/generator.hpp"

namespace rackcast {

inline constexpr const char* kPlanFormat = "rackcast-plan/1";

/// The hardware on which a trace's run times were measured.
struct RecordedOn {
  std::optional<std::string> gpu;
  std::optional<int> gpus_per_node;
  std::optional<std::string> fabric;
  std::optional<int> nics_per_node;
  std::vector<std::filesystem::path> profiles;  ///< measured on it; as seen from the working directory

  bool operator==(const RecordedOn&) const = default;
};

struct WorkloadSpec {
  std::vector<std::filesystem::path> traces;  ///< as seen from the working directory
  ReadOptions reading;
  std::optional<WorkloadProfile> generate;  ///< in place of traces
  RecordedOn recorded_on;
  std::optional<std::string> job_class;  ///< of jobs that name none
  std::vector<ClassSpec> classes;
  std::vector<ClassRule> class_rules;
  bool fewer_gpus = false;  ///< a job takes fewer of a faster GPU, where it then runs no longer than recorded
  bool gpu_jobs_only = false;
  bool anonymise = false;
  double demand_factor = 1;
  double growth = 0;  ///< of demand, from each year to the next
  int seed = 1;       ///< for those two

  bool operator==(const WorkloadSpec&) const = default;
};

struct SchedulerSpec {
  /// A folder of Slurm's own files, whose rules replace all of `config` but its availability and limit multiple.
  std::optional<std::filesystem::path> slurm;
  std::optional<PolicyKind> policy;  ///< wins over `slurm` and `config`
  SchedulerConfig config;
  bool keep_gpu_types = false;  ///< a job that asked for a type of GPU keeps to it, on a candidate that has that type

  bool operator==(const SchedulerSpec&) const = default;
};

/// Equal nodes. A resource that is left out is no constraint.
struct UniformMachine {
  int nodes = 1;
  std::optional<int> cpus_per_node;
  std::optional<int> gpus_per_node;
  std::optional<double> memory_gb_per_node;

  bool operator==(const UniformMachine&) const = default;
};

/// Small jobs take slices of a GPU: those that asked for part of one, and the one-GPU jobs of `classes`.
struct GpuSharing {
  int slices = 7;
  std::vector<std::string> classes;

  bool operator==(const GpuSharing&) const = default;
};

struct FailureSpec {
  std::optional<double> per_1000_node_days;
  double restart_minutes = 15;
  int seed = 1;

  bool operator==(const FailureSpec&) const = default;
};

/// Jobs that have waited too long, or can never fit, go to the cloud.
struct BurstRule {
  double after_wait_hours = 4;
  std::optional<double> monthly_cap;  ///< on the rent of instances
  std::vector<std::string> accounts;  ///< that may; empty for all

  bool operator==(const BurstRule&) const = default;
};

/// What a plan was made with, so that a newer catalogue leaves its answer as it was.
struct KeptPrices {
  std::string date;
  std::vector<CatalogEntry> entries;
  std::map<std::string, std::string> servers;  ///< by `node_shape`

  bool operator==(const KeptPrices&) const = default;
};

struct Candidate {
  std::string name;
  ClusterSpec cluster;
  std::optional<BurstRule> burst;
  std::optional<GpuSharing> gpu_sharing;

  bool operator==(const Candidate&) const = default;
};

/// What `optimize` may choose from, and what it must meet beside the budget and the room. An empty list means the
/// usual.
struct SearchSpec {
  std::optional<double> wait_hours;  ///< within which 95% of jobs start, at today's demand
  std::optional<double> min_vram_gb;
  std::vector<std::string> gpus, fabrics, tiers;
  std::vector<int> gpus_per_node;
  std::vector<double> burst_after_hours;
  std::optional<int> max_nodes;  ///< to buy
  std::optional<double> storage_tb;
  bool mixes = true, burst = true;
  std::optional<int> effort;  ///< in replays
  int max_designs = 30;

  bool operator==(const SearchSpec&) const = default;
};

/// How far off each input may be: one draw in ten is higher than this, and one in ten is as much lower.
struct UncertaintySpec {
  double speed_ups = 0.3, hardware_prices = 0.15, cloud_prices = 0.25, growth = 0.1, tariff = 0.25;
  int seed = 1;

  bool operator==(const UncertaintySpec&) const = default;
};

struct GrantProject {
  std::string name;
  std::vector<std::string> accounts;

  bool operator==(const GrantProject&) const = default;
};

struct GrantSpec {
  std::string funder = "generic";  ///< a built-in one, or the path of a JSON file as seen from the working directory
  double years = 3;
  std::optional<double> book_years;  ///< over which it is written off; by default its service life
  std::optional<double> share;       ///< of the eligible cost, in place of the funder's usual one
  double use_share = 1;              ///< the project's, where a funder pays depreciation
  std::vector<GrantProject> projects;

  bool operator==(const GrantSpec&) const = default;
};

struct TenderSpec {
  double cost = 50, throughput = 30, energy = 10, should = 10;  ///< weights
  std::vector<std::filesystem::path> quotes;                    ///< as seen from the working directory

  bool operator==(const TenderSpec&) const = default;
};

struct Plan {
  std::string name;
  std::optional<std::string> currency;
  std::optional<double> years;
  std::optional<double> budget;  ///< for the purchase
  std::optional<std::string> as_of;
  FinanceSpec finance;
  SiteSpec site;
  WorkloadSpec workload;
  std::optional<UniformMachine> today;  ///< the machine that the trace ran on, for a replay
  SchedulerSpec scheduler;
  CloudSpec cloud;
  std::vector<ServiceSpec> services;
  std::optional<FailureSpec> failures;
  std::vector<Candidate> candidates;
  std::vector<CatalogEntry> catalog;  ///< the plan's own prices and hardware
  std::optional<KeptPrices> prices;
  std::vector<std::filesystem::path> profiles;  ///< for the candidates' hardware; as seen from the working directory
  Minimums minimums;                            ///< that a delivered node must meet
  SearchSpec search;
  UncertaintySpec uncertainty;
  GrantSpec grant;
  TenderSpec tender;
  std::optional<std::string> schema;  ///< where an editor finds it; kept, and never opened

  bool operator==(const Plan&) const = default;
};

inline constexpr const char* kDefaultCurrency = "EUR";
inline constexpr double kDefaultYears = 5;
inline constexpr const char* kDefaultClass = "vision-training";
inline constexpr const char* kDefaultRecordedGpu = "A100-SXM-80";

/// Checks everything that can be checked without the trace, and throws InputError naming the first fault. `file` is the
/// name for messages, and paths in the text are relative to `folder`.
[[nodiscard]] Plan parse_plan(std::string_view text, const std::string& file, const std::filesystem::path& folder,
                              const Catalog& catalog);
[[nodiscard]] Plan load_plan(const std::filesystem::path& file, const Catalog& catalog);
/// Those whose rules are built in.
[[nodiscard]] const std::vector<std::string>& funder_ids();
/// The built-in plans. The first is the default.
[[nodiscard]] const std::vector<std::string>& example_names();
/// Throws InputError for an unknown name.
[[nodiscard]] Plan example_plan(const Catalog& catalog, const std::string& name = "faculty");

/// Holds only what the plan states. Paths are written relative to `folder`, or in full where that is empty.
[[nodiscard]] std::string to_json_text(const Plan& plan, const std::filesystem::path& folder);
/// As it stands in a plan.
[[nodiscard]] std::string candidate_text(const Candidate& candidate);
/// Call `keep_prices` first.
void save_plan(const Plan& plan, const std::filesystem::path& file);

/// Of the one with that name, or else of the first. Throws InputError.
[[nodiscard]] std::size_t candidate_index(const Plan& plan, const std::optional<std::string>& name);

/// The part of a plan that a backtest replays: the log as it was, on the whole machine.
[[nodiscard]] Plan as_recorded(const Plan& plan);

/// The files and folders that the plan names.
[[nodiscard]] std::vector<std::filesystem::path*> named_paths(Plan& plan);
/// Those that a comparison needs, and that are not there.
[[nodiscard]] std::vector<std::filesystem::path> missing_files(Plan plan);
/// Points the plan at a file's new place, and at any other missing ones that turn out to lie beside it.
void relocate(Plan& plan, const std::filesystem::path& from, const std::filesystem::path& to);

/// The rules that a scheduler section comes to, with today's nodes where it names a Slurm folder. Throws InputError.
[[nodiscard]] SlurmSite load_scheduler(const SchedulerSpec& spec);

/// Reads or generates the jobs, and then classifies, filters, scales and anonymises them as asked. Throws InputError.
[[nodiscard]] Trace load_workload(const WorkloadSpec& workload);

}  // namespace rackcast
