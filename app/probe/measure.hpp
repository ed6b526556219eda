#pragma once

#include "device.hpp"

namespace probe {

/// How a piece of work is timed. Seconds are the work's own, without rests.
struct Pace {
  double warm_up_s = 0.02;
  double sample_s = 0.002;  ///< a sample repeats the work until it lasts this long
  double budget_s = 0.2;
  double noise_target = 0.003;  ///< of the median's standard error, over the median
  std::size_t least_samples = 7;
  double rest_ratio = 0;  ///< rest after each sample, over its length, to keep a GPU below its power limit
};

struct Timing {
  double median_s = 0;  ///< of one repeat
  double spread = 0;    ///< median absolute deviation, scaled to a normal deviation, over the median
  std::size_t samples = 0;
  bool settled = false;  ///< the noise target was met within the budget
};

struct Measurement {
  enum class Status { kOk, kSkipped, kFailed };

  Task task;
  Status status = Status::kOk;
  std::string reason;
  std::vector<Effort> efforts;
  Timing timing;

  [[nodiscard]] bool ok() const { return status == Status::kOk; }
  [[nodiscard]] Effort total() const;
};

/// The values must not be empty.
[[nodiscard]] double median(std::vector<double> values);
[[nodiscard]] Timing summarise(const std::vector<double>& seconds, double noise_target);

/// Warms the work up, and returns how many repeats fill a sample.
[[nodiscard]] int warm_up(Work& work, const Pace& pace);
[[nodiscard]] Timing time_work(Work& work, const Pace& pace);

/// The exception in flight as a measurement without figures. Call it in a catch block.
[[nodiscard]] Measurement not_measured(const Task& task);
/// Prepares, times and verifies. What goes wrong ends up in the status.
[[nodiscard]] Measurement measure(Device& device, const Task& task, const Pace& pace);

}  // namespace probe
