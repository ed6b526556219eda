#include "simcore/planning/studies/search/binding_limit.hpp"

#include <algorithm>
#include "simcore/planning/studies/study_codes.hpp"

namespace rackcast {

Found find_binding_limit(const Design& design, const Explorer& explorer, const Sketcher& sketcher, const Plan& plan) {
  const auto found = [&](BindingLimit limit, Finding reason) {
    reason.severity = Severity::kNote;
    return Found{candidate_text(design.candidate), key_of(limit), {}, limit, std::move(reason)};
  };
  const DesignLimits limits = DesignLimits::of(plan);
  const Sketch larger = sketcher.measure(DesignSpace::resized(design.candidate, 1).value_or(design.candidate));
  if (const double excess = larger.due - limits.budget.value_or(larger.due); excess > 0)
    return found(BindingLimit::kBudget,
                 {.code = code::search::kBoundByBudget,
                  .arguments{{"excess", excess}, {"currency", plan.currency.value_or(kDefaultCurrency)}}});
  if (const double excess = larger.kw - limits.kw.value_or(larger.kw); excess > 0)
    return found(BindingLimit::kRoomPower,
                 {.code = code::search::kBoundByRoomPower, .arguments{{"excess_kw", excess}}});
  if (larger.racks > limits.racks.value_or(larger.racks))
    return found(BindingLimit::kRacks, {code::search::kBoundByRacks});

  const auto smaller = DesignSpace::resized(design.candidate, -1);
  if (!smaller) return found(BindingLimit::kNone, {code::search::kFreeToGrow});
  const Sketch sketch = sketcher.sketch(*smaller);
  if (!sketch.fits_work) return found(BindingLimit::kJobSize, {code::search::kBoundByJobSize});
  const auto tried = std::ranges::find_if(
      explorer.designs(), [&](const Design& other) { return other.result && other.candidate.name == smaller->name; });
  const bool was_replayed = tried != explorer.designs().end();
  if (!could_carry(*smaller, sketch) || (was_replayed && !tried->is_sound()))
    return found(BindingLimit::kDemand,
                 {smaller->burst ? code::search::kBoundByBursting : code::search::kBoundByOverload});
  if (was_replayed && !explorer.qualifies(*tried))
    return found(BindingLimit::kWaitTarget,
                 {.code = code::search::kBoundByWaitTarget, .arguments{{"wait_p95_s", tried->standing().wait_s}}});
  return found(BindingLimit::kNone, {code::search::kFreeToResize});
}

}  // namespace rackcast
