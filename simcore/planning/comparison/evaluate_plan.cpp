#include "simcore/planning/comparison/evaluate_plan.hpp"

#include <algorithm>

#include "simcore/planning/comparison/evaluation.hpp"

namespace rackcast {

Comparison evaluate_plan(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                         const Progress& progress) {
  const bool has_profiles = !plan.profiles.empty() || !plan.workload.recorded_on.profiles.empty();
  Comparison result = evaluate_plan_once(plan, trace, base, simulator, stage(progress, 0, has_profiles ? 0.5 : 1));
  if (!result.calibration || result.calibration->values.size() + result.calibration->recorded_values.size() == 0)
    return result;
  Plan plain = plan;
  plain.profiles.clear();
  plain.workload.recorded_on.profiles.clear();
  const Comparison before = evaluate_plan_once(plain, trace, base, simulator, stage(progress, 0.5, 1));
  std::ranges::transform(before.candidates, std::back_inserter(result.calibration->before), headline_of);
  if (before.baseline) result.calibration->baseline_before = headline_of(*before.baseline);
  return result;
}

Comparison evaluate_plan_once(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                              const Progress& progress) {
  if (plan.candidates.empty() && !plan.existing)
    throw InputError("the plan has no candidates. Add at least one to \"candidates\".");
  return Evaluation(plan, trace, base, simulator).compare(false, progress);
}

}  // namespace rackcast
