#include "simcore/planning/comparison/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "simcore/planning/comparison/study.hpp"

namespace rackcast {

Purchase price_purchase(const Plan& plan, const Candidate& candidate, const Catalog& catalog) {
  const Site site = resolve_site(plan.site, plan.currency.value_or(kDefaultCurrency), catalog);
  const Cluster full = resolve_cluster(candidate.cluster, catalog, horizon_of(plan, catalog).count());
  Purchase purchase{resolve_cluster(candidate.cluster, catalog), bill_of_materials(full, site, catalog),
                    full.nameplate(), pack_racks(full, site), broken_limits(full, site)};
  const Money due = total(purchase.bill) * (1 + plan.finance.tax_rate);
  if (plan.budget && due > Money(*plan.budget)) {
    purchase.violations.push_back(
        fmt::format("The purchase of {}{} is {} over the budget.", in_words(due, site.currency),
                    plan.finance.tax_rate > 0 ? " with tax" : "", in_words(due - Money(*plan.budget), site.currency)));
  }
  return purchase;
}

Comparison compare(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                   const Progress& progress) {
  const bool has_profiles = !plan.profiles.empty() || !plan.workload.recorded_on.profiles.empty();
  Comparison result = compare_once(plan, trace, base, simulator, stage(progress, 0, has_profiles ? 0.5 : 1));
  if (!result.calibration || result.calibration->values.size() + result.calibration->recorded_values.size() == 0)
    return result;
  Plan plain = plan;
  plain.profiles.clear();
  plain.workload.recorded_on.profiles.clear();
  const Comparison before = compare_once(plain, trace, base, simulator, stage(progress, 0.5, 1));
  std::ranges::transform(before.candidates, std::back_inserter(result.calibration->before), headline_of);
  return result;
}

Comparison compare_once(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                        const Progress& progress) {
  if (plan.candidates.empty()) throw InputError("the plan has no candidates. Add at least one to \"candidates\".");
  return Study(plan, trace, base, simulator).compare(false, progress);
}

}  // namespace rackcast
