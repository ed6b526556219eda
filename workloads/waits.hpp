#pragma once

#include <optional>
#include <vector>

#include "workloads/trace.hpp"

namespace rackcast {

/// In seconds.
struct WaitSummary {
  double mean = 0;
  double p50 = 0;
  double p95 = 0;
  double max = 0;
};

/// The value at `share` of the way through the sorted values, interpolating between neighbours. Reorders `values`,
/// which must not be empty.
[[nodiscard]] double quantile(std::vector<double>& values, double share);

/// Nothing where there are no waits.
[[nodiscard]] std::optional<WaitSummary> summarise_waits(std::vector<double> seconds);

enum class WaitFrom { kSubmit, kEligible };

[[nodiscard]] std::optional<WaitSummary> recorded_waits(const Trace& trace, WaitFrom from);

}  // namespace rackcast
