#include "simcore/economics/ownership.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"

namespace rackcast {

Money total(const std::vector<CostItem>& items) {
  Money sum;
  for (const CostItem& item : items) sum += item.amount;
  return sum;
}

Watts idle_power(const Cluster& cluster, const Rules& rules) {
  return cluster.support_power + (cluster.nameplate() - cluster.support_power) * rules.idle_power_share.value();
}

Watts power_per_busy_gpu(const NodeGroup& group, const Rules& rules) {
  return group.nameplate * (rules.busy_power_share.value() - rules.idle_power_share.value()) / group.spec.gpus_per_node;
}

Money energy_cost(Watts mean_power, double years, const Site& site) {
  return Money(mean_power * (years * kYear) / kKilowattHour * site.pue * site.electricity_per_kwh.value());
}

std::vector<CostItem> ownership_costs(const Cluster& cluster, const std::vector<BillLine>& bill, Watts mean_power,
                                      double years, const Site& site, const Rules& rules,
                                      std::vector<Assumption>& assumptions) {
  std::vector<CostItem> items;
  for (const BillLine& line : bill) {
    if (items.empty() || items.back().name != line.category) items.push_back({line.category, {}});
    items.back().amount += line.amount;
  }
  // Sources give a quarter of a person for one 8-GPU node and 0.5 to 1.5 for a cluster; the square root joins them.
  const double staff = rules.staff_per_8_gpus.value() * std::sqrt(cluster.gpus() / 8.0);
  const double years_unwarranted = std::max(0.0, years - rules.warranty_years.value());
  items.push_back({"Energy", energy_cost(mean_power, years, site)});
  items.push_back({"Space", Money(cluster.nameplate() / kKilowatt * site.space_per_kw_month.value() * 12 * years)});
  items.push_back({"Support", total(bill) * (rules.support_share.value() * years_unwarranted)});
  items.push_back({"Staff", Money(staff * site.staff_per_year.value() * years)});

  assume(assumptions, {"Busy node", percent(rules.busy_power_share.value()) + " of nameplate power",
                       rules.busy_power_share.provenance});
  assume(assumptions, {"Idle node", percent(rules.idle_power_share.value()) + " of nameplate power",
                       rules.idle_power_share.provenance});
  assume(assumptions, {"Support",
                       fmt::format("{:.3g}% of the purchase each year, after {} years of warranty",
                                   100 * rules.support_share.value(), rules.warranty_years.value()),
                       rules.support_share.provenance});
  assume(assumptions, {fmt::format("Staff for {}", counted(static_cast<std::size_t>(cluster.gpus()), "GPU")),
                       fmt::format("{:.2f} full-time", staff), Provenance::rule()});
  return items;
}

double break_even(const CostLine& own, const CostLine& rent) {
  const double saving = rent.at_full_use - own.at_full_use;
  if (saving <= 0) return kNoBreakEven;
  return std::clamp((own.fixed - rent.fixed) / saving, 0.0, kNoBreakEven);
}

}  // namespace rackcast
