#pragma once

#include "simcore/planning/comparison/purchase.hpp"
#include "simcore/planning/comparison/ranking.hpp"
#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/finished_year.hpp"
#include "simcore/simulator.hpp"

namespace rackcast {

/// Replays the trace on each of the plan's candidates, prices owning against renting, and ranks the candidates. Each
/// period of a fleet gets its own replay if its demand or its hardware differs from the one before. If the plan names
/// calibration profiles, it is evaluated again without them, to show what they change.
///
/// The result holds findings but no sentences; `narrate` in simcore/reports/ adds those. A candidate whose simulation
/// fails carries the error, and does not affect the others. Throws InputError for a plan that cannot be compared.
/// `on_year` gets each year as soon as it has been replayed, which takes no further replay.
[[nodiscard]] Comparison evaluate_plan(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                                       const Progress& progress = {}, const YearListener& on_year = {});

/// Works as `evaluate_plan`, but skips the second evaluation without calibration profiles.
[[nodiscard]] Comparison evaluate_plan_once(const Plan& plan, const Trace& trace, const Catalog& base,
                                            Simulator& simulator, const Progress& progress = {},
                                            const YearListener& on_year = {});

}  // namespace rackcast
