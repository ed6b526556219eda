#pragma once

#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/result.hpp"
#include "simcore/simulator.hpp"

namespace rackcast {

/// Widens the ranges of the waits by the error of the scheduler's model, and records that as a finding. The error is
/// the plan's own figure, or else that of a backtest on `trace`, which is the plan's workload.
void add_wait_error(Uncertainty& uncertainty, const Plan& plan, const Trace& trace, const Catalog& base,
                    Simulator& simulator);

/// Widens a range by an independent error whose P10 and P90 are the factors `low` and `high`. The two add in squares on
/// a logarithmic scale, and the median stays.
[[nodiscard]] Band widened(const Band& band, double low, double high);

}  // namespace rackcast
