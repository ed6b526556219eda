#pragma once

#include "hardware_db/support/text_table.hpp"
#include "simcore/planning/results/result.hpp"

namespace rackcast {

/// Tabulates the Pareto front, with a row for each design. The capital cost and the throughput are those of year 1.
[[nodiscard]] TextTable front_table(const Comparison& comparison);

}  // namespace rackcast
