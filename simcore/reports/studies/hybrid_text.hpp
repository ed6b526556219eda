#pragma once

#include "simcore/planning/studies/hybrid.hpp"

namespace rackcast {

/// Returns the study's curve with its summary, its warnings, and the obstacle of each infeasible point in words.
[[nodiscard]] HybridCurve narrated_curve(HybridStudy study);

}  // namespace rackcast
