#pragma once

#include <map>
#include <memory>

#include "workloads/trace.hpp"

namespace rackcast {

/// The most jobs of later years that are kept in memory for reuse.
inline constexpr std::size_t kMostKeptJobs = 1'500'000;

/// Returns the demand of a year as a multiple of that of year 1. `growth` is the yearly rate.
[[nodiscard]] double growth_factor(double growth, int year);

/// The later years of a growing trace, resampled once for all the evaluations of a study. A study builds it before it
/// forks, so that its workers share the memory.
class GrownTraces {
 public:
  /// Resamples years 2 to `years`, as far as `kMostKeptJobs` allows.
  GrownTraces(const Trace& today, double growth, int years, int seed);

  /// Returns what `resampled` makes of today's trace, or null if that is not among the years.
  [[nodiscard]] std::shared_ptr<const Trace> find(double factor, int seed) const;

 private:
  int seed_;
  std::map<double, std::shared_ptr<const Trace>> by_factor_;
};

}  // namespace rackcast
