#include "simcore/economics/ownership.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

// The catalogue gives idle and busy power as shares of a node's nameplate power. Those shares assume that an idle GPU
// draws the same share of its power limit, and a busy GPU all of it. A measured GPU power corrects that assumption.

Watts idle_node(const NodeGroup& group, const Rules& rules) {
  const Gpu& gpu = *group.gpu;
  const double share = rules.idle_power_share.value();
  const double limit = group.spec.power_cap_w.value_or(gpu.tdp_w.value());
  const double more = gpu.measured_idle_w ? gpu.measured_idle_w->value() - share * limit : 0;
  return group.nameplate * share + Watts(group.spec.gpus_per_node * more);
}

Watts busy_node(const NodeGroup& group, const Rules& rules) {
  const Gpu& gpu = *group.gpu;
  const double limit = group.spec.power_cap_w.value_or(gpu.tdp_w.value());
  const double less = gpu.measured_loaded_w ? std::max(0.0, limit - gpu.measured_loaded_w->value()) : 0;
  return group.nameplate * rules.busy_power_share.value() - Watts(group.spec.gpus_per_node * less);
}

}  // namespace

Watts idle_power(const Cluster& cluster, const Rules& rules) {
  Watts total = cluster.support_power();
  for (const NodeGroup& group : cluster.groups) total += group.spec.count * idle_node(group, rules);
  return total;
}

Watts power_per_busy_gpu(const NodeGroup& group, const Rules& rules) {
  return std::max(Watts{}, busy_node(group, rules) - idle_node(group, rules)) / group.spec.gpus_per_node;
}

double staff_for(int gpus, const FinanceSpec& finance, const Rules& rules) {
  // Sources give 0.25 FTE for one 8-GPU node and 0.5 to 1.5 FTE for a cluster. A square root fits both.
  return finance.staff_fte.value_or(rules.staff_per_8_gpus.value() * std::sqrt(gpus / 8.0));
}

void pay_for_owning(const std::vector<OwnedYear>& years, const Site& site, const FinanceSpec& finance,
                    const Rules& rules, const Horizon& horizon, CashFlow& flow) {
  const auto of = [&](int year) -> const OwnedYear& { return years.at(static_cast<std::size_t>(year - 1)); };
  double hardware = 0;
  for (int year = 1; year <= horizon.count(); ++year) {
    for (const BillLine& line : of(year).bought) {
      flow.pay(line.category, year == 1 ? 0 : year, line.amount.amount());
      if (line.category != kRacksAndCoolingCategory) hardware += line.amount.amount() * horizon.index(year);
    }
  }
  const double delivery = of(1).cluster->is_owned() ? 0 : finance.lead_months / 12;
  const double warranty = finance.warranty_years.value_or(rules.warranty_years.value());
  for (int year = 1; year <= horizon.count(); ++year) {
    const Cluster& cluster = *of(year).cluster;
    const double service = horizon.after(delivery, year);
    // Hardware that is already owned is assumed to be out of warranty.
    double supported = total(of(1).bought, &BillLine::owned_value).amount() * service;
    for (int bought = 1; bought <= year; ++bought)
      supported += total(of(bought).bought).amount() * horizon.after(std::max(delivery, bought - 1.0) + warranty, year);
    flow.pay(CostKind::kEnergy, year,
             of(year).mean_power * (service * kYear) / kKilowattHour * site.pue * site.electricity_per_kwh.value());
    flow.pay(CostKind::kSpace, year, cluster.nameplate() / kKilowatt * site.space_per_kw_month.value() * 12 * service);
    flow.pay(CostKind::kSupport, year, supported * finance.support_share.value_or(rules.support_share.value()));
    flow.pay(CostKind::kLicences, year, cluster.gpus() * finance.licence_per_gpu_year * service);
    flow.pay(CostKind::kStaff, year,
             staff_for(cluster.gpus(), finance, rules) * site.staff_per_year.value() * horizon.length(year), false);
  }
  flow.book(CostKind::kResidualValue, horizon.count(), -Money(hardware * finance.residual_share));
}

std::vector<Assumption> finance_assumptions(const FinanceSpec& finance, const Rules& rules) {
  std::vector<Assumption> assumptions;
  const auto note = [&](bool applies, const char* name, const std::string& value,
                        const Provenance& provenance = Provenance::rule()) {
    if (applies) assumptions.push_back({name, value, provenance});
  };
  note(true, "Power of a busy node", percent(rules.busy_power_share.value()) + " of nameplate power",
       rules.busy_power_share.provenance);
  note(true, "Power of an idle node", percent(rules.idle_power_share.value()) + " of nameplate power",
       rules.idle_power_share.provenance);
  set_topic(assumptions, "power");

  note(!finance.support_share, "Support",
       fmt::format("{:.3g}% of the capital cost per year, after the warranty", 100 * rules.support_share.value()),
       rules.support_share.provenance);
  note(!finance.warranty_years, "Warranty", fmt::format("{} years", rules.warranty_years.value()),
       rules.warranty_years.provenance);
  note(!finance.staff_fte, "Staff needed",
       fmt::format("{} FTE for 8 GPUs, growing with the square root of the GPU count", rules.staff_per_8_gpus.value()));
  note(!finance.discount_rate, "Discount rate", percent(rules.discount_rate.value()), rules.discount_rate.provenance);
  note(finance.inflation == 0, "Inflation", "none");
  note(finance.tax_rate == 0, "Tax", "none, or all reclaimed");
  note(finance.residual_share == 0, "Residual value", "none");
  note(finance.lead_months == 0, "Delivery time", "none, although three to six months are usual");
  note(finance.licence_per_gpu_year == 0, "Licences", "none");
  note(true, "Embodied carbon",
       fmt::format("{} kg CO2e per kg of equipment, plus each GPU's own figure", rules.embodied_kg_per_kg.value()),
       rules.embodied_kg_per_kg.provenance);
  return assumptions;
}

double break_even(const CostLine& own, const CostLine& rent) {
  const double saving = rent.at_full_use - own.at_full_use;
  if (saving <= 0) return kNoBreakEven;
  return std::clamp((own.fixed - rent.fixed) / saving, 0.0, kNoBreakEven);
}

}  // namespace rackcast
