#include "simcore/planning/comparison/evaluate_plan.hpp"

#include <algorithm>

#include "simcore/planning/comparison/evaluation.hpp"
#include "simcore/planning/comparison/expected_work.hpp"

namespace rackcast {

Comparison evaluate_plan(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                         const Progress& progress, const YearListener& on_year) {
  const bool has_profiles = !plan.profiles.empty() || !plan.workload.recorded_on.profiles.empty();
  const auto [first, second] = split_progress(progress, 1, has_profiles ? 1 : 0);
  Comparison result = evaluate_plan_once(plan, trace, base, simulator, first, on_year);
  if (!result.calibration || result.calibration->values.size() + result.calibration->recorded_values.size() == 0)
    return result;
  Plan plain = plan;
  plain.profiles.clear();
  plain.workload.recorded_on.profiles.clear();
  const Comparison before =
      evaluate_plan_once(plain, trace, base, simulator, begin_stage(second, {StageKind::kUncalibrated}));
  std::ranges::transform(before.candidates, std::back_inserter(result.calibration->before), headline_of);
  if (before.baseline) result.calibration->baseline_before = headline_of(*before.baseline);
  return result;
}

Comparison evaluate_plan_once(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                              const Progress& progress, const YearListener& on_year) {
  if (plan.candidates.empty() && !plan.existing)
    throw InputError("the plan has no candidates. Add at least one to \"candidates\".");
  const ExpectedWork work(plan);
  const auto [preparing, comparing] =
      split_progress(progress, work.preparing(), work.replaying(compared_fleets(plan)) + work.pricing());
  Evaluation evaluation(plan, trace, base, simulator, nullptr, begin_stage(preparing, {StageKind::kPrepare}));
  return evaluation.compare(false, comparing, on_year);
}

}  // namespace rackcast
