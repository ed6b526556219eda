#pragma once

#include "simcore/planning/results/replay_result.hpp"

namespace rackcast {

/// Writes the text of each finding, and the sentences of the verdict.
void narrate(Backtest& backtest);

/// Writes the text of each finding, the warnings, and the verdict of any backtest.
void narrate(ReplayResult& result);

}  // namespace rackcast
