#pragma once

#include "simcore/planning/comparison/compare.hpp"
#include "simcore/reports/report.hpp"

namespace rackcast {

/// Searches for designs within the plan's limits, and gives those that no other beats in TCO, wait and throughput at
/// once, the cheapest first. Each has been compared in full. Where there is none, says which limit to relax. The same
/// plan gives the same answer on any number of cores. Throws InputError.
[[nodiscard]] Comparison optimize(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                                  const Progress& progress = {});

/// A design that `optimize` found for this plan, under a name that none of its candidates has. Throws InputError.
void adopt(Plan& plan, const CandidateResult& design, const Catalog& base);

}  // namespace rackcast
