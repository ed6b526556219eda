#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>
#include "hardware_db/support/finding.hpp"
#include "simcore/planning/plan/outage_spec.hpp"
#include "workloads/waits.hpp"

namespace rackcast {

/// Replayed and recorded figures for one job size band or month. Waits are means over the jobs that have both.
struct BacktestRow {
  std::string name;
  std::size_t jobs = 0;
  double wait_s = 0, observed_wait_s = 0;
  double utilization = 0, observed_utilization = 0;
  double held_s = 0, observed_held_s = 0;  ///< the part of the waits before the jobs were eligible

  [[nodiscard]] double eligible_wait_s() const { return std::max(0.0, wait_s - held_s); }
  [[nodiscard]] double observed_eligible_wait_s() const { return std::max(0.0, observed_wait_s - observed_held_s); }
};

/// An availability that was fitted to the first half of the jobs, and the waits that it predicts for the second half.
struct AvailabilityFit {
  double availability = 1;
  double unexplained_idle_share =
      0;  ///< the share of the machine that was idle although a waiting job would have fitted
  double first_half_observed_wait_s = 0, first_half_wait_s = 0;  ///< with each wait capped at the 99th percentile
  double second_half_observed_wait_s = 0, second_half_wait_s = 0, second_half_unfitted_wait_s = 0;
};

/// Says how well the replayed mean waits from eligibility agree with the recorded ones: overall, by month and by job
/// size.
enum class Agreement : std::uint8_t {
  kClose,  ///< within a factor of 1.25, or within five seconds
  kRough,  ///< within a factor of 2
  kFar,
};

/// Returns the value of "grade" in JSON: "close", "rough" or "far".
[[nodiscard]] constexpr const char* key_of(Agreement agreement) {
  return agreement == Agreement::kClose ? "close" : agreement == Agreement::kRough ? "rough" : "far";
}

/// How far a replay's mean waits are from the recorded ones. Each figure is a factor, and 1 is exact.
struct WaitError {
  double overall = 1;
  double by_month = 1, by_size = 1;  ///< geometric means, weighted by each group's total wait
  double low = 1, high = 1;          ///< P10 and P90 of the real wait over the replayed one
};

/// The queue waits of the jobs of one QoS or partition.
struct GroupWaits {
  std::string name;
  std::size_t jobs = 0;
  WaitSummary wait_s;
  std::optional<WaitSummary> observed_wait_s;
  double preemptions = 0, observed_preemptions = 0;
};

/// A comparison of a replay's waits and utilisation with those that the job trace recorded.
struct Backtest {
  std::string grade;                 ///< `key_of(agreement)`
  std::vector<std::string> verdict;  ///< sentences, which `narrate` writes
  BacktestRow overall;
  std::vector<BacktestRow> by_size, by_month;
  std::optional<AvailabilityFit> fit;  ///< present if a lower availability explains the first half's waits better
  Agreement agreement = Agreement::kFar;
  std::vector<Finding> findings;  ///< with the codes in backtest/replay_codes.hpp
  WaitError error;
  std::optional<WaitError> error_with_outages;  ///< if the detected outages were used, where they are not
};

/// The outcome of replaying a job trace on today's machine. Members are named as their keys in the JSON.
struct ReplayResult {
  std::string policy;
  int repeats = 1;
  int nodes = 0;
  std::string unit;     ///< what job sizes and utilisation count: "gpu", "cpu" or "node"
  double capacity = 0;  ///< in that unit
  double availability = 1;
  std::size_t jobs_completed = 0;
  std::size_t jobs_unrunnable = 0;
  std::map<std::string, std::size_t> unrunnable;  ///< the number of jobs, by reason
  double utilization = 0;
  std::optional<WaitSummary> wait_s, eligible_wait_s, observed_wait_s, observed_eligible_wait_s;
  std::optional<Backtest> backtest;
  std::vector<std::string> ignored_settings, unrelated_settings, warnings;
  std::vector<Finding> findings;  ///< with the codes in backtest/replay_codes.hpp; `narrate` turns them into `warnings`
  double preemptions = 0, preempted_gpu_hours = 0;  ///< the latter is the work that they made jobs lose
  double observed_preemptions = 0, observed_preempted_gpu_hours = 0;
  double jobs_cancelled = 0;  ///< by preemption; they count as completed
  std::vector<GroupWaits> wait_by_qos, wait_by_partition;
  std::size_t dependent_jobs = 0, throttled_arrays = 0;
  double out_of_service_share = 0;  ///< of node time
  std::vector<OutageSpec> detected_outages;
  bool uses_detected_outages = false;
};

}  // namespace rackcast
