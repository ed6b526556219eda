#include "simcore/planning/comparison/cloud/rent_cost.hpp"

#include <algorithm>
#include <cmath>

#include "simcore/economics/staffing.hpp"

namespace rackcast {

double rented_tb(const CostModel& model, const CloudYear& year) {
  return model.plan.cloud.storage_tb.value_or(year.datasets_tb + year.checkpoints_tb);
}

double renting_staff_cost(const CostModel& model, double gpus) {
  const Rules& rules = model.catalog.rules;
  const double owning = model.plan.finance.staff_fte.value_or(default_staff(gpus, rules));
  return model.plan.cloud.staff_fte.value_or(gpus > 0 ? rules.cloud_staff_share.value() * owning : 0) *
         model.site.staff_per_year.value();
}

double rented_gpus(const CloudStudy& cloud, int year, double demand_factor) {
  double gpus = demand_factor * cloud.years.at(static_cast<std::size_t>(year - 1)).gpu_hours / (kYear / kHour);
  for (const RentedService& service : cloud.services) gpus += service.result.gpus;
  return gpus;
}

RentLines rent_lines(const CostModel& model, const CloudStudy& cloud, int year) {
  const auto index = static_cast<std::size_t>(year - 1);
  const CloudSpec& spec = model.plan.cloud;
  const CloudMarket& market = cloud.market;
  const CloudYear& use = cloud.years.at(index);
  const double length = model.horizon.length(year);
  const double per_tb = 12 * length * market.price_of(cloud.storage_class).value();
  RentLines lines{
      .instances = cloud.job_rents.at(index),
      .storage = rented_tb(model, use) * per_tb + 12 * length * spec.archive_tb * market.archive_per_tb_month.value(),
      .egress = length * use.gpu_hours * market.egress_gb_per_gpu_hour / 1000 * market.egress_per_tb.value(),
      .staff = length * renting_staff_cost(model, rented_gpus(cloud, year)),
      .checkpoint_storage = spec.storage_tb ? 0 : use.checkpoints_tb * per_tb};
  for (const RentedService& rented : cloud.services) lines.services += rented.by_year[index];
  lines.egress = std::max(0.0, lines.egress - market.waived_egress_share * (lines.for_jobs() + lines.services));
  if (year <= spec.allocation_years && use.gpu_hours > 0)
    lines.free_share = std::min(1.0, spec.allocation_gpu_hours / use.gpu_hours);
  return lines;
}

double Credits::spend(int year, double bill) {
  if (year > model_.plan.cloud.credit_years) return 0;
  const double spent = std::min(left_, bill * model_.horizon.index(year));
  left_ -= spent;
  return spent / model_.horizon.index(year);
}

Rent price_rent(const CostModel& model, const CloudStudy& cloud, const std::vector<double>& shares) {
  CashFlow flow(model.horizon);
  Credits credits(model, cloud.market);
  Rent rent;
  for (int year = 1; year <= model.horizon.count(); ++year) {
    const RentLines lines = rent_lines(model, cloud, year);
    const double share = shares.empty() ? 1 : shares[static_cast<std::size_t>(year - 1)];
    const double paid_share = std::max(0.0, share - lines.free_share);
    flow.pay(CostKind::kOnDemand, year, share * lines.instances.on_demand);
    flow.pay(CostKind::kSpot, year, share * lines.instances.spot);
    flow.pay(CostKind::kCommitments, year, share * lines.instances.committed);
    flow.pay(CostKind::kServices, year, lines.services);
    flow.pay(CostKind::kStorage, year, lines.storage);
    flow.pay(CostKind::kEgress, year, share * lines.egress);
    flow.pay(CostKind::kStaff, year, lines.staff, false);
    const double by_use = lines.instances.total() + lines.egress;
    flow.pay(CostKind::kAllocation, year, (paid_share - share) * by_use);
    flow.pay(CostKind::kCredits, year, -credits.spend(year, paid_share * by_use + lines.services + lines.storage));
    rent.job_instances += paid_share * lines.instances.total() * model.horizon.outlay(year);
    rent.instances += (paid_share * lines.instances.total() + lines.services) * model.horizon.outlay(year);
  }
  rent.items = flow.items();
  return rent;
}

std::size_t cheapest_cloud(const CostModel& model) {
  const auto cheapest = std::ranges::min_element(
      model.clouds, {}, [&](const CloudStudy& cloud) { return price_rent(model, cloud).cost(); });
  return static_cast<std::size_t>(cheapest - model.clouds.begin());
}

}  // namespace rackcast
