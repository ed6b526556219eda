#pragma once

#include "simcore/planning/studies/sweep.hpp"

namespace rackcast {

/// Returns the format of `rackcast sweep`: a row of headline figures, violations and any error for each candidate.
[[nodiscard]] SweepFormat headline_sweep_format();

}  // namespace rackcast
