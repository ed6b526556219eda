#pragma once

#include <optional>
#include <vector>

#include "workloads/trace.hpp"

namespace rackcast {

/// Statistics of queue waits, in seconds.
struct WaitSummary {
  double mean = 0;
  double p50 = 0;
  double p95 = 0;
  double max = 0;
};

/// Returns the quantile at `share` (0 to 1), with linear interpolation. Reorders `values`, which must not be empty.
[[nodiscard]] double quantile(std::vector<double>& values, double share);

/// Computes the statistics of a list of waits. Returns nullopt if the list is empty.
[[nodiscard]] std::optional<WaitSummary> summarise_waits(std::vector<double> seconds);

enum class WaitFrom { kSubmit, kEligible };

/// Summarises the waits that the trace recorded, from submit time or from eligible time. Returns nullopt if it recorded
/// none.
[[nodiscard]] std::optional<WaitSummary> recorded_waits(const Trace& trace, WaitFrom from);

}  // namespace rackcast
