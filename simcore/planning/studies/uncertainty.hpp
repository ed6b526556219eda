#pragma once

#include "simcore/planning/comparison/evaluate_plan.hpp"

namespace rackcast {

/// The default number of Monte Carlo samples.
inline constexpr int kUsualDraws = 30;

/// Estimates how certain the decision in a plan's comparison is. The result has ranges over `samples` Monte Carlo
/// samples, which are the same for every candidate; the sensitivity to each input; and the smallest change of one input
/// that changes the decision. Throws InputError if no candidate runs every job.
[[nodiscard]] Uncertainty assess_uncertainty(const Comparison& comparison, int samples, const Plan& plan,
                                             const Trace& trace, const Catalog& base, Simulator& simulator,
                                             const Progress& progress = {});

}  // namespace rackcast
