#include "simcore/compat/study.hpp"

#include "simcore/reports/sentences.hpp"

namespace rackcast {
namespace {

Demand with_warnings(Demand demand) {
  narrate(demand.findings);
  demand.warnings = texts_of(demand.findings, Severity::kWarning);
  return demand;
}

/// Gives a purchase that the caller has put together the fleet that its cluster describes.
Purchase with_fleet(Purchase purchase, const Plan& plan, const Catalog& catalog) {
  if (purchase.fleet) return purchase;
  const Cluster& cluster = purchase.cluster;
  ClusterSpec spec{.fabric = cluster.fabric->id, .oversubscription = cluster.oversubscription};
  for (const NodeGroup& group : cluster.groups) spec.nodes.emplace_back(group.spec).nics = group.nics;
  for (const Storage& storage : cluster.storage) spec.storage.push_back(storage.spec);
  if (cluster.storage_fabric != nullptr) spec.storage_fabric = cluster.storage_fabric->id;
  spec.management_nodes = cluster.management_nodes;
  spec.login_nodes = cluster.login_nodes;
  purchase.fleet = fleet_of(plan, {"", spec}, catalog);
  for (int year = 2; year <= purchase.fleet->periods().back().year; ++year)
    std::ranges::move(purchase.fleet->bill(year), std::back_inserter(purchase.later));
  return purchase;
}

CostModel cost_model_of(const Pricing& p) {
  return {p.plan, p.site, p.catalog, p.horizon, p.clouds, p.hardware, p.recorded};
}

}  // namespace

Study::Study(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator)
    : Evaluation(plan, trace, base, simulator), narrated_demand_(with_warnings(Evaluation::demand())) {}

CandidateResult Study::price(const CandidateForecast& forecast) const {
  CandidateResult result = Evaluation::price(forecast);
  narrate(result);
  return result;
}

Comparison Study::conclude(std::vector<CandidateResult> candidates) const {
  Comparison result = Evaluation::conclude(std::move(candidates));
  if (result.baseline) narrate(*result.baseline);
  narrate(result.findings);
  result.warnings = texts_of(result.findings, Severity::kWarning);
  recommend(result);
  return result;
}

Comparison Study::compare(bool costs_only, const Progress& progress) {
  Comparison result = Evaluation::compare(costs_only, progress);
  narrate(result);
  return result;
}

Demand describe_demand(const Trace& trace, const WorkloadSpec& workload, const Catalog& catalog) {
  return with_warnings(analyse_demand(trace, workload, catalog));
}

void Pricing::price(const Purchase& purchase, const std::vector<CandidateYear>& years, CandidateResult& result) const {
  cost_model_of(*this).price(with_fleet(purchase, plan, hardware), years, result);
  narrate(result.findings);
  // The purchase's own sentences are kept, since the caller may have set them. Its findings come first in the result.
  result.violations = purchase.violations;
  result.warnings = purchase.cluster.warnings;
  for (std::size_t added = purchase.findings.size(); added < result.findings.size(); ++added)
    result.warnings.push_back(result.findings[added].text);
}

void forecast_years(Pricing& pricing, const Demand& today, const SchedulerSpec& scheduler,
                    const std::vector<Service>& services, Simulator& simulator,
                    const std::vector<CandidateForecast*>& forecasts, int last_year, const Progress& progress) {
  CostModel costs = cost_model_of(pricing);
  forecast_years(costs, today, scheduler, services, simulator, forecasts, last_year, progress);
  pricing.clouds = std::move(costs.clouds);
}

}  // namespace rackcast
