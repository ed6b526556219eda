#pragma once

#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/result.hpp"

// Says which measured values a prediction rests on, and what they changed.
namespace rackcast {

/// Lists the values that apply among the assumptions, and warns of those that fit no hardware of the plan.
void note_profiles(const Plan& plan, const MeasuredCatalog& hardware, const MeasuredCatalog& recorded,
                   Comparison& result);

}  // namespace rackcast
