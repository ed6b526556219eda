#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hardware_db/support/finding.hpp"
#include "workloads/waits.hpp"

namespace rackcast {

/// Simulated beside recorded, for one size band or month. Waits are means, and only of jobs that have both.
struct BacktestRow {
  std::string name;
  std::size_t jobs = 0;
  double wait_s = 0, observed_wait_s = 0;
  double utilization = 0, observed_utilization = 0;
};

/// An availability fitted to the first half of the jobs, and how it does on the second.
struct AvailabilityFit {
  double availability = 1;
  double unexplained_idle_share = 0;  ///< of the machine, while jobs waited: idle although one would have fitted
  double first_half_observed_wait_s = 0, first_half_wait_s = 0;  ///< as fitted: capped at the 99th percentile
  double second_half_observed_wait_s = 0, second_half_wait_s = 0, second_half_unfitted_wait_s = 0;
};

struct Backtest {
  std::string grade;  ///< "close", "rough" or "far"
  std::vector<std::string> verdict;
  BacktestRow overall;
  std::vector<BacktestRow> by_size, by_month;
  std::optional<AvailabilityFit> fit;
};

struct ReplayResult {
  std::string policy;
  int repeats = 1;
  int nodes = 0;
  std::string unit;  ///< "gpu", "cpu" or "node": what sizes and utilisation count
  double capacity = 0;
  double availability = 1;
  std::size_t jobs_completed = 0;
  std::size_t jobs_unrunnable = 0;
  std::map<std::string, std::size_t> unrunnable;
  double utilization = 0;
  std::optional<WaitSummary> wait_s, eligible_wait_s, observed_wait_s, observed_eligible_wait_s;
  std::optional<Backtest> backtest;
  std::vector<std::string> ignored_settings, unrelated_settings, warnings;
};

}  // namespace rackcast
