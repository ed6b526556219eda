#pragma once

#include "simcore/planning/results/replay_result.hpp"

namespace rackcast {

/// Measures the error of a backtest whose rows are filled in, and grades it by the worst of the whole span, the months
/// and the job sizes. Errors of opposite sign therefore cannot cancel.
void grade_backtest(Backtest& result);

}  // namespace rackcast
