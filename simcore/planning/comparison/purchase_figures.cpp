#include "simcore/planning/comparison/purchase_figures.hpp"

#include <algorithm>
#include <utility>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/fleet_years.hpp"

namespace rackcast {
namespace {

void note_hardware(const Cluster& cluster, CandidateResult& result) {
  for (const Assumption& assumption : cluster.assumptions) assume(result.assumptions, assumption);
  set_topic(result.assumptions, "hardware");
  for (const NodeGroup& group : cluster.groups) {
    const Gpu& gpu = *group.gpu;
    const auto note = [&](const char* name, const Fact& rate, const char* unit) {
      if (!rate.provenance.is_measured())  // measured values are listed among the plan's assumptions
        assume(result.assumptions, {gpu.id + name, grouped(rate.value()) + unit, rate.provenance, "speed"});
    };
    note(": 16-bit tensor throughput", gpu.measured_tensor_tflops.value_or(gpu.tensor_tflops), " TFLOPS");
    note(": memory bandwidth", gpu.measured_stream_gbs.value_or(gpu.memory_gbs), " GB/s");
  }
}

}  // namespace

void describe_purchase(const CostModel& model, const Purchase& purchase, CandidateResult& result) {
  const Cluster& cluster = purchase.cluster;
  result.nodes = cluster.nodes();
  result.rack_layout = purchase.racks;
  result.racks = count_racks(purchase.racks);
  result.max_it_kw = purchase.nameplate / kKilowatt;
  result.bill_of_materials = purchase.bill;
  result.capex = total(purchase.bill);
  result.capex_low = total(purchase.bill, &BillLine::low);
  result.capex_high = total(purchase.bill, &BillLine::high);
  result.findings = purchase.findings;
  result.later_purchases = purchase.later;
  result.fleet = fleet_entries(*purchase.fleet, model.horizon.years, model.catalog);
  const Cluster* noted = nullptr;
  for (const FleetPeriod& period : purchase.fleet->periods()) {
    if (period.precedes_first_delivery || !period.has_gpus()) continue;
    if (std::exchange(noted, period.cluster.get()) != period.cluster.get()) note_hardware(*period.cluster, result);
  }
  const double life = model.plan.finance.service_life_years.value_or(model.catalog.rules.service_life_years.value());
  for (const Acquisition& item : purchase.fleet->acquisitions()) {
    result.embodied_tco2e += item.embodied_kg / 1000;
    const double left = item.retired < model.horizon.years
                            ? 0
                            : std::clamp(1 - (model.horizon.years - item.delivered) / life, 0.0, 1.0);
    result.remaining_value += total(item.bill) * (left * model.horizon.index(item.year));
  }
}

void measure_estimated_shares(const CostModel& model, CandidateResult& result) {
  const auto owning_cost = [&](CostKind kind) { return amount_of(result.cost_items, kind).amount(); };
  double estimated = 0;
  double stale = 0;
  for (const BillLine& line : result.bill_of_materials) {
    if (line.provenance.is_estimate()) estimated += line.amount.amount();
    if (model.plan.as_of && is_stale(line.provenance, *model.plan.as_of)) stale += line.amount.amount();
  }
  if (const double capex = result.capex.amount(); capex > 0) {
    result.estimated_share = estimated / capex;
    if (stale >= 0.05 * capex)
      result.findings.push_back({code::kStalePurchase,
                                 Severity::kWarning,
                                 candidate_path(model.plan, result.name),
                                 {{"share", stale / capex}}});
  }
  for (const BillLine& line : result.later_purchases)
    estimated += line.provenance.is_estimate() ? line.amount.amount() : 0;
  const FinanceSpec& finance = model.plan.finance;
  const auto add = [&](CostKind item, bool is_estimate) { estimated += is_estimate ? owning_cost(item) : 0; };
  add(CostKind::kEnergy, model.site.electricity_per_kwh.provenance.is_estimate());
  add(CostKind::kSpace, model.site.space_per_kw_month.provenance.is_estimate());
  add(CostKind::kSupport, !finance.support_share && !model.catalog.rules.support_share.provenance.is_users());
  add(CostKind::kStaff, !finance.staff_fte || model.site.staff_per_year.provenance.is_estimate());
  const double all = result.tco.amount() - owning_cost(CostKind::kResidualValue) - owning_cost(CostKind::kTax);
  result.tco_estimated_share = all > 0 ? estimated / all : 0;
}

}  // namespace rackcast
