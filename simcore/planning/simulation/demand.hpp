#pragma once

#include <memory>
#include <vector>

#include "simcore/economics/cloud.hpp"
#include "simcore/performance/speed.hpp"
#include "simcore/planning/plan/plan.hpp"
#include "simcore/simulator.hpp"

namespace rackcast {

namespace code {
/// The plan does not say which GPU the trace ran on. Argument: gpu (the one assumed).
inline constexpr const char* kRecordedGpuAssumed = "recorded-gpu-assumed";
/// Some jobs name a job class that does not exist. Arguments: jobs, examples, fallback (the class used instead).
inline constexpr const char* kUnknownJobClass = "unknown-job-class";
/// Some jobs use no GPU, and so take only cores on the GPU nodes. Argument: jobs.
inline constexpr const char* kCpuOnlyJobs = "cpu-only-jobs";
/// All jobs have the same submit time, so the longest run time is used as the span. No arguments.
inline constexpr const char* kSimultaneousSubmits = "simultaneous-submits";
/// The trace spans less than 90 days. Argument: span_s.
inline constexpr const char* kShortTrace = "short-trace";
}  // namespace code

/// Jobs that ask for the same, and so change speed alike. A million jobs are a few thousand kinds.
struct JobKind {
  const JobClass* job_class = nullptr;
  double gpus = 0, cpus = 0, memory_mib = 0;
  int nodes = 1;  ///< as recorded, or else the fewest of the recorded nodes that hold it
  Label partition = 0, gpu_type = 0;
  double vram_gb = 0;  ///< needed on each GPU
  std::size_t jobs = 0;
  Seconds runtime;  ///< of all its jobs, as recorded
};

/// What is known of a kind of job before any candidate is tried.
struct Baseline {
  Seconds recorded_step;
  std::optional<std::uint32_t> offer;  ///< the cheapest in the market; none for a job without GPUs
  double instances = 0;
  double rent_per_hour = 0;  ///< for each hour of recorded run time
  double cloud_time_scale = 1;
  double empty_share = 0;  ///< of its instances' GPUs
};

/// A trace, sorted into kinds.
struct Demand {
  const Trace* trace = nullptr;
  std::shared_ptr<const JobClasses> classes;  ///< into which the kinds point
  bool fewer_gpus = false;
  const Gpu* recorded_gpu = nullptr;
  Network recorded_network;
  std::vector<JobKind> kinds;
  std::vector<std::uint32_t> kind_of_job;
  std::vector<Baseline> baselines;             ///< by kind
  Seconds span;                                ///< from which demand is scaled to years; never zero
  double datasets_tb = 0, checkpoints_tb = 0;  ///< on the working storage, in the mean
  std::vector<Assumption> assumptions;
  std::vector<std::string> warnings;  ///< the findings as sentences; only `describe_demand` fills it
  std::vector<Finding> findings;
};

/// All but the baselines. Throws InputError for a trace whose GPU use is unknown or nil.
[[nodiscard]] Demand analyse_demand(const Trace& trace, const WorkloadSpec& workload, const Catalog& catalog);

/// Times each kind on the recorded hardware and on every cloud offer, and keeps the cheapest offer.
[[nodiscard]] std::vector<Baseline> find_baselines(const Demand& demand, const CloudMarket& market,
                                                   const Catalog& catalog, Simulator& simulator);

/// How many GPUs of this model stand in for each recorded one: more so that the job's memory fits, or fewer where the
/// plan allows it. Nothing where its memory does not fit and its class cannot be divided.
[[nodiscard]] std::optional<double> spread_on(const JobKind& kind, const Gpu& gpu, const Demand& demand,
                                              const SpeedModel& model);

}  // namespace rackcast
