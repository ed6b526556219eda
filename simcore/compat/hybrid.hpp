#pragma once

#include "simcore/compat/compare.hpp"
#include "simcore/reports/studies/hybrid_text.hpp"

namespace rackcast {

/// Runs `evaluate_hybrid`, and returns its curve with the text written. Throws InputError.
[[nodiscard]] inline HybridCurve sweep_owned_nodes(const Plan& plan, const std::string& candidate, const Trace& trace,
                                                   const Catalog& base, Simulator& simulator,
                                                   const Progress& progress = {}) {
  return narrated_curve(evaluate_hybrid(plan, candidate, trace, base, simulator, progress));
}

}  // namespace rackcast
