#pragma once

#include "simcore/planning/studies/sweep.hpp"

namespace rackcast {

/// Returns the format of `rackcast sweep`: for each candidate and the baseline, a row of headline figures, violations,
/// any error, and the worst year.
[[nodiscard]] SweepFormat headline_sweep_format();

}  // namespace rackcast
