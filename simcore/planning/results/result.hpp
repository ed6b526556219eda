#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hardware_db/cluster/racks.hpp"
#include "simcore/calibration/measured.hpp"
#include "simcore/economics/ownership.hpp"
#include "simcore/json_text.hpp"
#include "simcore/planning/results/replay_result.hpp"
#include "simcore/planning/results/study_results.hpp"
#include "workloads/audit.hpp"

// Members are named as their keys in the JSON, which docs/results.md defines.
namespace rackcast {

struct SizeWaits {
  std::string name;
  std::size_t jobs = 0;
  WaitSummary wait_s;
};

/// GPU-hours, which add up to all the candidate's GPUs over the longer of the trace's span and the replay.
struct GpuTime {
  double useful = 0, network = 0, storage = 0, failures = 0, idle_with_queue = 0, idle = 0, serving = 0;
};

/// A standing service on one candidate, or in the cloud.
struct ServiceResult {
  std::string name;
  std::string gpu;       ///< empty where it cannot be served, and nothing below is set then
  std::string instance;  ///< in the cloud
  int gpus = 0, replicas = 0, tp = 0, pp = 0;
  double ttft_ms = 0, tpot_ms = 0;
  double output_tokens_per_s = 0, input_tokens_per_s = 0;  ///< at the load that it is sized for
  double mean_load = 0;
  double busy_it_kw = 0;
  double hardware_share = 0;  ///< of the candidate's GPUs, by their list prices
  Money cost;                 ///< over the years: that share of the TCO, or the rent
  double cost_per_million_tokens = 0, cost_per_million_output_tokens = 0;
};

/// What a replay on one candidate showed, before anything is bought.
struct Simulated {
  std::size_t jobs_completed = 0;
  std::size_t jobs_unrunnable = 0;
  std::size_t jobs_burst = 0;                     ///< of those completed
  std::map<std::string, std::size_t> unrunnable;  ///< by reason
  std::optional<WaitSummary> wait_s, eligible_wait_s;
  std::vector<double> wait_percentiles_s;  ///< from 0 to 100
  std::vector<SizeWaits> wait_by_size;
  std::vector<SizeWaits> wait_by_account;  ///< those with the most jobs, and then all others as one
  double utilization = 0;
  double offered_load = 0;
  bool overloaded = false;
  double excess_share = 0;  ///< of the work, which lies beyond its capacity
  double busy_gpu_hours = 0;
  GpuTime gpu_time;
  std::size_t node_failures = 0;  ///< that struck a job
  std::vector<ServiceResult> services;
  double capacity_reference_gpu_hours = 0;
  double busy_it_kw = 0;  ///< what jobs add to the idle draw, as a mean over the span
  double peak_busy_it_kw = 0;
  double rent_for_trace = 0;        ///< the instances for the completed jobs, in the plan's currency
  double burst_rent_for_trace = 0;  ///< the part of that for the jobs that burst
  double burst_data_for_trace = 0;  ///< their storage and egress
  double timeline_step_s = 0;
  std::vector<double> utilization_timeline, queue_timeline;  ///< the latter in waiting jobs
  std::vector<double> busy_it_kw_timeline;
};

struct YearResult {
  int year = 1;
  double demand_factor = 1;
  int gpus = 0;
  double offered_load = 0;
  bool overloaded = false;
  std::optional<WaitSummary> wait_s;
  double energy_kwh = 0;
  Money cost, cloud_cost;
};

/// What it has of `Simulated` is of year 1.
struct CandidateResult : Simulated {
  std::string name;
  int gpus = 0;
  std::optional<std::string> error;  ///< where the simulation failed; nothing below is set then
  std::optional<int> rank;           ///< by TCO, among those that run all the work within every limit
  int nodes = 0;
  int racks = 0;
  double max_it_kw = 0;
  double peak_it_kw = 0;
  double mean_it_kw = 0;
  double standing_it_kw = 0;  ///< with no job running, in year 1
  double energy_kwh = 0;
  double operating_tco2e = 0, embodied_tco2e = 0;
  Money capex, capex_low, capex_high, tco, npv, cloud_cost, cloud_npv, burst_cost;
  double estimated_share = 0, tco_estimated_share = 0;
  std::optional<double> cost_per_available_gpu_hour, cost_per_used_gpu_hour;
  std::vector<CostItem> cost_items, cloud_items, other_clouds;
  std::vector<YearResult> by_year;
  std::optional<int> saturation_year;
  std::optional<double> payback_months, break_even_cloud_factor, break_even_cloud_price;
  double cloud_price = 0;
  std::vector<Rack> rack_layout;
  double break_even_utilization = 0;
  CostLine own_line, rent_line;
  std::vector<BillLine> bill_of_materials, later_purchases;
  std::vector<std::string> violations, warnings;
  std::vector<Assumption> assumptions;
  std::optional<Found> found;
  std::vector<Finding> findings;
  bool was_killed = false;  ///< `error` comes from a signal, so another try may succeed
};

/// The work for which one kind of instance is the cheapest.
struct InstanceUse {
  std::string instance, gpu;
  double per_hour = 0;
  std::optional<double> spot, one_year, three_years;  ///< an hour
  std::size_t jobs = 0;
  double instance_hours = 0;
  Provenance provenance;
};

/// The figures of a candidate that a calibration moves.
struct Headline {
  std::string name;
  bool failed = false;
  std::optional<WaitSummary> wait_s;
  double utilization = 0, capacity_reference_gpu_hours = 0, energy_kwh = 0;
  Money tco;
};

[[nodiscard]] inline Headline headline_of(const CandidateResult& c) {
  return {c.name, c.error.has_value(), c.wait_s, c.utilization, c.capacity_reference_gpu_hours, c.energy_kwh, c.tco};
}

struct CalibrationEffect {
  std::vector<ValueChange> values, recorded_values;  ///< of the candidates, and of the machine that the trace ran on
  std::vector<Headline> before;  ///< each candidate with the catalogue alone; empty where no value applies
};

struct Comparison {
  std::string name, currency;
  double years = 0;
  double discount_rate = 0, pue = 1;
  std::string policy;
  std::string reference_gpu;
  std::vector<std::string> recommendation;  ///< sentences
  std::vector<CandidateResult> candidates;
  Audit workload;
  std::string cloud_provider;
  std::optional<std::string> cloud_region;
  double cloud_time_factor = 1;              ///< run time in the cloud over recorded run time, by GPU-hours
  double data_move_hours = 0;                ///< for all datasets, over the site's link
  std::vector<InstanceUse> cloud_instances;  ///< the dearest first
  std::vector<ServiceResult> cloud_services;
  std::vector<Assumption> assumptions;
  std::vector<std::string> ignored_settings;
  std::vector<std::string> warnings;
  std::optional<CalibrationEffect> calibration;  ///< where the plan names a profile
  std::optional<SearchReport> search;
  std::optional<Uncertainty> uncertainty;
  std::vector<Finding> findings;
};

namespace code {
/// A warning or violation of which only the sentence is known, as in results of version 0.2.0. Argument: message.
inline constexpr const char* kUnclassified = "unclassified";
}  // namespace code

/// Wraps sentences whose codes are unknown as findings.
[[nodiscard]] std::vector<Finding> unclassified_findings(const std::vector<std::string>& sentences, Severity severity);

struct ExportReport {
  std::string file;
  std::vector<std::string> warnings;
};

inline constexpr const char* kResultFormat = "rackcast-result/1";

}  // namespace rackcast
