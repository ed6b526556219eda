#pragma once

#include "simcore/planning/comparison/calibration_effect.hpp"

namespace rackcast {

/// Calls `record_calibration`, and appends its findings in words to `result.warnings`.
void note_profiles(const Plan& plan, const MeasuredCatalog& hardware, const MeasuredCatalog& recorded,
                   Comparison& result);

}  // namespace rackcast
