#pragma once

#include "device.hpp"

namespace probe {

/// The settings for timing a benchmark. Durations count only running time, not the pauses between samples.
struct Pace {
  double warm_up_s = 0.02;
  double sample_s = 0.002;      ///< each sample repeats the benchmark until it lasts this long
  double budget_s = 0.2;        ///< sampling stops after this long, even if the result is still noisy
  double noise_target = 0.003;  ///< the median's relative standard error at which sampling may stop
  std::size_t least_samples = 7;
  double rest_ratio = 0;  ///< the pause after a sample relative to its length, to avoid power throttling
};

struct Timing {
  double median_s = 0;  ///< the median time of one repetition
  double spread = 0;    ///< the relative standard deviation, estimated from the median absolute deviation
  std::size_t samples = 0;
  bool settled = false;  ///< the noise target was met within the time budget
};

struct Measurement {
  enum class Status { kOk, kSkipped, kFailed };

  Task task;
  Status status = Status::kOk;
  std::string reason;  ///< why it was skipped or failed
  std::vector<Effort> efforts;
  Timing timing;

  [[nodiscard]] bool ok() const { return status == Status::kOk; }
  [[nodiscard]] Effort total() const;
};

/// Returns the median. `values` must not be empty.
[[nodiscard]] double median(std::vector<double> values);
/// Computes the median and spread of the samples, and whether they meet the noise target.
[[nodiscard]] Timing summarise(const std::vector<double>& seconds, double noise_target);

/// Warms up the benchmark, and returns the number of repetitions per sample.
[[nodiscard]] int warm_up(Work& work, const Pace& pace);
/// Warms up, and then takes samples until the noise target is met or the time budget is spent.
[[nodiscard]] Timing time_work(Work& work, const Pace& pace);

/// Converts the exception being handled into a skipped or failed measurement. Call it only in a catch block.
[[nodiscard]] Measurement not_measured(const Task& task);
/// Prepares, times and verifies a benchmark. Errors are reported in the result's status.
[[nodiscard]] Measurement measure(Device& device, const Task& task, const Pace& pace);

}  // namespace probe
