#include "simcore/planning/comparison/purchase.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "simcore/planning/comparison/cost_model.hpp"

namespace rackcast {

Purchase evaluate_purchase(const Plan& plan, const Candidate& candidate, const Catalog& catalog) {
  const Site site = resolve_site(plan.site, plan.currency.value_or(kDefaultCurrency), catalog);
  const Cluster full = resolve_cluster(candidate.cluster, catalog, horizon_of(plan, catalog).count());
  Purchase purchase{.cluster = resolve_cluster(candidate.cluster, catalog),
                    .bill = bill_of_materials(full, site, catalog),
                    .nameplate = full.nameplate(),
                    .racks = pack_racks(full, site),
                    .findings = check_site_limits(full, site)};
  const Money due = total(purchase.bill) * (1 + plan.finance.tax_rate);
  if (plan.budget && due > Money(*plan.budget)) {
    purchase.findings.push_back({code::kOverBudget,
                                 Severity::kViolation,
                                 "budget",
                                 {{"currency", site.currency},
                                  {"due", due.amount()},
                                  {"budget", *plan.budget},
                                  {"tax_rate", plan.finance.tax_rate}}});
  }
  for (Finding finding : purchase.cluster.findings) {
    finding.path = candidate_path(plan, candidate.name, finding.path);
    purchase.findings.push_back(std::move(finding));
  }
  return purchase;
}

std::string candidate_path(const Plan& plan, const std::string& candidate, const std::string& key) {
  const auto found = std::ranges::find(plan.candidates, candidate, &Candidate::name);
  if (found == plan.candidates.end()) return {};
  return fmt::format("candidates[{}]{}{}", found - plan.candidates.begin(), key.empty() ? "" : ".", key);
}

}  // namespace rackcast
