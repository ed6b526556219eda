#include "simcore/planning/studies/search/design_limits.hpp"

#include <algorithm>

namespace rackcast {

DesignLimits DesignLimits::of(const Plan& plan) {
  const auto& hours = plan.search.wait_hours;
  return {plan.budget,
          plan.site.max_it_kw,
          plan.site.max_racks,
          plan.search.min_vram_gb,
          hours ? std::optional(*hours * kHour.value()) : std::nullopt,
          plan.budgets.empty() ? std::nullopt : std::optional(0.0),
          !plan.targets.empty()};
}

bool DesignLimits::admits(const Sketch& sketch) const {
  return sketch.buildable && spent_by(sketch) <= budget.value_or(spent_by(sketch)) &&
         sketch.shortfall <= shortfall.value_or(sketch.shortfall) && sketch.kw <= kw.value_or(sketch.kw) &&
         sketch.racks <= racks.value_or(sketch.racks) && sketch.least_vram_gb >= vram_gb.value_or(0);
}

bool could_carry(const Candidate& candidate, const Sketch& sketch) {
  if (candidate.burst) return sketch.fits_work || sketch.fits_services;
  // A replay tolerates a backlog that is small beside the trace, and a scheduler may suit jobs to nodes.
  constexpr double kHeaviestLoad = 1.1;
  return sketch.fits_work && std::max(sketch.load, sketch.peak_load) <= kHeaviestLoad;
}

}  // namespace rackcast
