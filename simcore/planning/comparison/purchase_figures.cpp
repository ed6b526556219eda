#include "simcore/planning/comparison/purchase_figures.hpp"

#include <algorithm>
#include <utility>

#include "hardware_db/support/text.hpp"
#include "simcore/economics/financing.hpp"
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

std::vector<PaidOrder> paid_orders(const Fleet& fleet, const Horizon& horizon) {
  std::vector<PaidOrder> orders;
  for (const Acquisition& item : fleet.acquisitions()) {
    if (item.year > 0)
      orders.push_back({item.year, item.delivered, total(item.bill).amount() * horizon.outlay(item.year)});
  }
  return orders;
}

}  // namespace

CashFlow owning_flow(const CostModel& model, const Purchase& purchase, const std::vector<Operation>& operations) {
  const Horizon& horizon = model.horizon;
  const Rules& rules = model.catalog.rules;
  const FinanceSpec& finance = model.plan.finance;
  CashFlow flow(horizon);
  const double resalable =
      pay_for_purchases(purchase.bill, horizon, flow) + pay_for_purchases(purchase.later, horizon, flow);
  if (const auto term = finance.lease_years)
    pay_for_lease(paid_orders(*purchase.fleet, horizon), *term, finance.lease_rate.value_or(rules.lease_rate.value()),
                  horizon, flow);
  pay_for_running(operations, purchase.fleet->acquisitions(), model.site, finance, rules, flow);
  flow.book(CostKind::kResidualValue, horizon.count(), -Money(resalable * finance.residual_share));
  return flow;
}

void write_off(const CostModel& model, const Fleet& fleet, CandidateResult& result) {
  const FinanceSpec& finance = model.plan.finance;
  const double years = finance.depreciation_years.value_or(model.horizon.years - finance.lead_months / 12);
  const std::vector<BookYear> schedule = depreciate(paid_orders(fleet, model.horizon), years, model.horizon);
  for (std::size_t index = 0; index < schedule.size(); ++index) {
    result.by_year[index].depreciation = schedule[index].depreciation;
    result.by_year[index].book_value = schedule[index].book_value;
  }
}

void split_costs(const Horizon& horizon, CandidateResult& result) {
  result.purchase_cost = result.running_cost = result.cloud_spend = {};
  const auto own = yearly_totals(result.cost_items);
  const auto rent = yearly_totals(result.cloud_items);
  for (YearResult& year : result.by_year) {
    const auto index = static_cast<std::size_t>(year.year);
    const auto paid = [&](const std::vector<Money>& flow) {
      return flow.empty() ? Money{} : flow[index] + (index == 1 ? flow[0] : Money{});
    };
    const auto paid_for = [&](std::initializer_list<CostKind> kinds) {
      Money sum;
      for (const CostItem& item : result.cost_items)
        sum += std::ranges::count(kinds, item.kind) > 0 ? paid(item.by_year) : Money{};
      return sum * (1 + horizon.tax_rate);
    };
    using enum CostKind;
    year.cost = own.empty() ? Money{} : own[index];
    year.cloud_cost = rent.empty() ? Money{} : rent[index];
    year.purchase_cost = paid_for({kServers, kNetwork, kStorage, kRacksAndCooling, kLaterGpus});
    year.cloud_spend = paid_for({kCloudBursting, kCloudUntilDelivery, kCloudBeyondCapacity});
    year.running_cost = paid(own) - year.purchase_cost - year.cloud_spend;
    if (const CostItem* lease = find_cost(result.cost_items, kLease)) {
      // The year of the order shows the price, and so the interest counts as a running cost of the last year.
      year.running_cost += (year.year == horizon.count() ? lease->amount : Money{}) - paid(lease->by_year);
    }
    result.purchase_cost += year.purchase_cost;
    result.running_cost += year.running_cost;
    result.cloud_spend += year.cloud_spend;
  }
}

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
