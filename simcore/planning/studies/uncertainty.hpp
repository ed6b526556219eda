#pragma once

#include "simcore/planning/comparison/compare.hpp"
#include "simcore/reports/report.hpp"

namespace rackcast {

inline constexpr int kUsualDraws = 30;

/// Adds to the plan's comparison how sure it is: ranges over so many draws, each the same for every candidate; what
/// each input does alone; and the smallest change that turns the decision.
void add_uncertainty(Comparison& comparison, int draws, const Plan& plan, const Trace& trace, const Catalog& base,
                     Simulator& simulator, const Progress& progress = {});

}  // namespace rackcast
