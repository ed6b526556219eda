#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

// Divides the progress of a long task among its parts, and tells a listener which stage the task is in.
namespace rackcast {

/// Receives the share of a task that is done, from 0 to 1. It is empty if nobody listens.
using Progress = std::function<void(double)>;

enum class StageKind : std::uint8_t {
  kStart,
  kRead,  ///< reading or generating the jobs
  kAudit,
  kPrepare,  ///< working out each year's demand and its price in the cloud
  kReplay,
  kPrice,
  kUncalibrated,  ///< comparing again without the calibration profiles
  kBacktest,
  kSearch,
  kSample,
  kSensitivity,
  kSweep,
  kAlternatives,  ///< replaying the quotes, or the smaller design, that a document needs
  kRender,
};

struct Stage {
  StageKind kind = StageKind::kStart;
  int year = 0, years = 0;  ///< set for the replay of one year of a plan

  bool operator==(const Stage&) const = default;
};

using StageListener = std::function<void(double share, const Stage&)>;

/// Returns a callback that can go wherever a Progress does. The functions below recognise it, and pass stages on to
/// `listener`. Any other Progress gets only the shares.
[[nodiscard]] Progress with_stages(StageListener listener);

/// Announces that a stage begins, and returns `progress` with that name. A name that it already has is kept, so a
/// caller can present all the stages of a function as one.
[[nodiscard]] Progress begin_stage(const Progress& progress, const Stage& stage);

/// Returns the part of `whole` that belongs to one of several consecutive tasks, in proportion to their expected work.
[[nodiscard]] Progress progress_part(const Progress& whole, std::span<const double> work, std::size_t index);

/// Returns the parts of `whole` for all of several consecutive tasks.
template <typename... Work>
[[nodiscard]] std::array<Progress, sizeof...(Work)> split_progress(const Progress& whole, Work... work) {
  const std::array<double, sizeof...(Work)> all{static_cast<double>(work)...};
  std::array<Progress, sizeof...(Work)> parts;
  for (std::size_t index = 0; index < parts.size(); ++index) parts[index] = progress_part(whole, all, index);
  return parts;
}

/// Reports a share, if anybody listens.
inline void report_progress(const Progress& progress, double share) {
  if (progress) progress(share);
}

}  // namespace rackcast
