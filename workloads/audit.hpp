#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "workloads/waits.hpp"

namespace rackcast {

/// The jobs of one account, size band or month.
struct Usage {
  std::string name;
  std::size_t jobs = 0;
  std::optional<double> gpu_hours;
  std::optional<double> cpu_hours;
};

/// What a trace holds, and what became of each of its rows. A figure that the file cannot give is absent.
struct Audit {
  std::string trace_format;
  std::size_t rows = 0;
  std::size_t jobs = 0;
  std::map<std::string, std::size_t> skipped;
  std::size_t users = 0;
  std::optional<std::string> first_submit, last_submit;  ///< in the trace's time zone
  double span_s = 0;
  std::optional<double> gpu_hours, cpu_hours;
  std::string unit;                        ///< "gpu" or "cpu": what sizes, shares and loads count
  std::optional<double> multi_node_share;  ///< of the hours
  double largest_job = 0;
  std::optional<double> peak_in_use;
  std::optional<WaitSummary> observed_wait_s, observed_eligible_wait_s;
  std::vector<Usage> by_account;  ///< largest first
  std::vector<Usage> by_size, by_month;
  double load_step_s = 0;
  std::vector<double> offered_load;  ///< mean units in use in each step, had no job waited
  std::vector<std::string> warnings;
};

[[nodiscard]] Audit audit(const Trace& trace);

/// The most GPUs or cores that the log shows in use at once. Nothing where it has no start times.
[[nodiscard]] std::optional<double> recorded_peak(const Trace& trace, bool in_gpus);

/// A warning where the log shows more in use at once than a machine of this size has.
[[nodiscard]] std::optional<std::string> exceeds_machine(const Trace& trace, bool in_gpus, double capacity);

}  // namespace rackcast
