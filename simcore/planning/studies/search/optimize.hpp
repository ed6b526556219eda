#pragma once

#include "simcore/planning/comparison/evaluate_plan.hpp"

namespace rackcast {

/// Searches for roadmaps that meet the plan's limits in every year, and returns their Pareto front in TCO, the worst
/// year's queue wait and throughput, cheapest first. Each returned design has been evaluated in full. If none meets the
/// limits, the result says which limits to relax. The result does not depend on the number of cores. Throws InputError.
[[nodiscard]] Comparison search_designs(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                                        const Progress& progress = {});

/// Lists the limits that the plan omits and that a reader of the search's result should know about.
[[nodiscard]] std::vector<Finding> omitted_search_limits(const Plan& plan);

/// Adds a design that the search found to the plan's candidates, under a name that is not yet used. Throws InputError.
void adopt(Plan& plan, const CandidateResult& design, const Catalog& base);

}  // namespace rackcast
