#include "simcore/planning/what_if/price_shift.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "simcore/planning/comparison/verdict/demand_response.hpp"

namespace rackcast {
namespace {

using CostKinds = std::span<const CostKind>;

constexpr std::array kJobInstanceCosts{CostKind::kOnDemand, CostKind::kSpot, CostKind::kCommitments};
constexpr std::array kInstanceCosts{CostKind::kOnDemand, CostKind::kSpot, CostKind::kCommitments, CostKind::kServices,
                                    CostKind::kAllocation};
constexpr std::array kDataCosts{CostKind::kStorage, CostKind::kEgress};
constexpr std::array kOwnersCloudCosts{CostKind::kCloudBursting, CostKind::kCloudUntilDelivery,
                                       CostKind::kCloudBeyondCapacity};
constexpr std::array kEnergyCosts{CostKind::kEnergy};

/// Adds up the items of some kinds in one year, or in all years. Tax is an item of its own, and so is left out.
double sum_of_kinds(const std::vector<CostItem>& items, CostKinds kinds, std::optional<int> year = {}) {
  Money sum;
  for (const CostItem& item : items) {
    if (std::ranges::count(kinds, item.kind) > 0)
      sum += year ? item.by_year.at(static_cast<std::size_t>(*year)) : item.amount;
  }
  return sum.amount();
}

/// Multiplies the items of some kinds, and the tax on them.
void scale_kinds(std::vector<CostItem>& items, CostKinds kinds, double factor, const Horizon& horizon) {
  if (factor == 1) return;
  CashFlow change(horizon);
  for (const CostItem& item : items) {
    if (std::ranges::count(kinds, item.kind) == 0) continue;
    for (int year = 0; year < std::ssize(item.by_year); ++year)
      change.pay(item.name, year,
                 item.by_year[static_cast<std::size_t>(year)].amount() * (factor - 1) / horizon.index(year));
  }
  add_items(items, change.items());
}

void spend_credits_again(const CostModel& model, std::vector<CostItem>& items) {
  const Horizon& horizon = model.horizon;
  CashFlow change(horizon);
  double left = model.plan.cloud.credits;
  for (int year = 1; year <= std::min(horizon.count(), model.plan.cloud.credit_years); ++year) {
    const double bill = sum_of_kinds(items, kInstanceCosts, year) + sum_of_kinds(items, kDataCosts, year);
    const double spent = std::min(left, bill);
    left -= spent;
    change.pay(CostKind::kCredits, year,
               -(spent + sum_of_kinds(items, std::array{CostKind::kCredits}, year)) / horizon.index(year));
  }
  add_items(items, change.items());
}

void shift_energy(const PriceShift& shift, CandidateResult& fleet) {
  const Horizon& horizon = shift.model.horizon;
  if (shift.tariff_before > 0) {
    scale_kinds(fleet.cost_items, kEnergyCosts, shift.tariff_after / shift.tariff_before, horizon);
    return;
  }
  CashFlow energy(horizon);
  for (const YearResult& year : fleet.by_year)
    energy.pay(CostKind::kEnergy, year.year, year.energy_kwh * shift.tariff_after);
  add_items(fleet.cost_items, energy.items());
}

/// Returns half the difference of a function of a year's work between the two ends of the range of growth.
template <typename Function>
double growth_swing_of(const Plan& plan, int year, Function of_work) {
  const double spread = plan.uncertainty.growth;
  return (of_work(work_factor(plan, {.growth = spread}, year)) -
          of_work(work_factor(plan, {.growth = -spread}, year))) /
         2;
}

/// Returns the energy that jobs add in one year, to that of idle nodes and of services.
double job_kwh(const CostModel& model, const Fleet& hardware, const CandidateResult& fleet, const YearResult& year) {
  Watts serving;
  for (const ServiceResult& service : fleet.services) serving += service.busy_it_kw * kKilowatt;
  double kwh = year.energy_kwh;
  for (const FleetPeriod& period : hardware.periods_in(year.year)) {
    if (period.cluster->nodes() + period.cluster->cpu_nodes() == 0) continue;
    const Watts standing = idle_power(*period.cluster, model.catalog.rules) + (period.has_gpus() ? serving : Watts{});
    kwh -= standing * (period.length() * kYear) / kKilowattHour * model.site.pue;
  }
  return std::max(0.0, kwh);
}

/// Returns a fleet's swing of growth at the new prices. It consists of energy, which is worked out again from the
/// figures of each year, and of rented work, which is the rest.
double shifted_growth_swing(const PriceShift& shift, const Fleet& hardware, const CandidateResult& fleet) {
  const CostModel& model = shift.model;
  double per_tariff = 0;
  for (const YearResult& year : fleet.by_year) {
    if (year.cloud_share >= 1) continue;
    const RentedWork rented{.rest = year.cloud_share, .load = year.offered_load, .has_gpus = year.gpus > 0};
    const auto kept = [&](double work) { return work * (1 - rented_share(rented, work)) / (1 - year.cloud_share); };
    per_tariff += job_kwh(model, hardware, fleet, year) * model.horizon.outlay(year.year) *
                  growth_swing_of(model.plan, year.year, kept);
  }
  return per_tariff * shift.tariff_after + (fleet.swings.growth - per_tariff * shift.tariff_before) * shift.cloud;
}

void scale_service(ServiceResult& service, double factor) {
  service.cost = service.cost * factor;
  service.cost_per_million_tokens *= factor;
  service.cost_per_million_output_tokens *= factor;
}

void scale_cloud_swings(CostSwings& swings, double factor) {
  for (double* swing : {&swings.speed_ups, &swings.cloud_prices, &swings.serving_speed, &swings.fast_serving})
    *swing *= factor;
}

/// Returns the cost of a fleet itself, without the work that it leaves to the cloud.
double cost_without_cloud(const std::vector<CostItem>& items, const Horizon& horizon) {
  return total(items).amount() - sum_of_kinds(items, kOwnersCloudCosts) * (1 + horizon.tax_rate);
}

}  // namespace

void add_items(std::vector<CostItem>& items, const std::vector<CostItem>& more, double weight) {
  for (const CostItem& extra : more) {
    auto item = std::ranges::find(items, extra.name, &CostItem::name);
    if (item == items.end())
      item = items.insert(std::ranges::find(items, CostKind::kTax, &CostItem::kind),
                          {extra.name, {}, std::vector<Money>(extra.by_year.size()), extra.kind});
    for (std::size_t year = 0; year < extra.by_year.size(); ++year) {
      const Money amount = extra.by_year[year] * weight;
      item->by_year.at(year) += amount;
      item->amount += amount;
    }
  }
  std::erase_if(items, [](const CostItem& item) {
    return std::ranges::count(item.by_year, Money{}) == std::ssize(item.by_year);
  });
}

double instance_cost(const std::vector<CostItem>& items, const Horizon& horizon) {
  return sum_of_kinds(items, kInstanceCosts) * (1 + horizon.tax_rate);
}

double instance_share(const Plan& plan, const Horizon& horizon, const CandidateResult& fleet) {
  const double spend = sum_of_kinds(fleet.cost_items, kOwnersCloudCosts) * (1 + horizon.tax_rate);
  // The swing is the spread times the cost of the instances. Without a spread, the renter's share has to do.
  if (spend > 0 && plan.uncertainty.cloud_prices > 0)
    return fleet.swings.cloud_prices / plan.uncertainty.cloud_prices / spend;
  const double instances = sum_of_kinds(fleet.cloud_items, kInstanceCosts);
  return instances > 0 ? instances / (instances + sum_of_kinds(fleet.cloud_items, kDataCosts)) : 1;
}

std::vector<CostItem> shifted_rent(const PriceShift& shift, std::vector<CostItem> items, const std::string& provider) {
  if (shift.cloud == 1) return items;
  const CloudSpec& cloud = shift.model.plan.cloud;
  scale_kinds(items, kInstanceCosts, shift.cloud, shift.model.horizon);
  if (cloud.credits > 0 && provider == cloud.provider.value_or(kDefaultProvider))
    spend_credits_again(shift.model, items);
  return items;
}

void shift_rent(const PriceShift& shift, RentResult& rent) {
  const CostModel& model = shift.model;
  for (int year = 1; year <= model.horizon.count(); ++year)
    rent.swings.growth += (shift.cloud - 1) * sum_of_kinds(rent.items, kJobInstanceCosts, year) *
                          (1 + model.horizon.tax_rate) *
                          growth_swing_of(model.plan, year, [](double work) { return work; });
  scale_cloud_swings(rent.swings, shift.cloud);
  rent.items = shifted_rent(shift, std::move(rent.items), rent.provider);
  rent.cost = total(rent.items);
  rent.npv = net_present_value(yearly_totals(rent.items), model.horizon);
}

void shift_service(const PriceShift& shift, ServiceResult& service) { scale_service(service, shift.cloud); }

void shift_fleet(const PriceShift& shift, const Fleet& hardware, const std::vector<CostItem>& change,
                 CandidateResult& fleet) {
  const Plan& plan = shift.model.plan;
  const Horizon& horizon = shift.model.horizon;
  const double own_before = cost_without_cloud(fleet.cost_items, horizon);
  const double cloud_factor = std::max(0.0, 1 + instance_share(plan, horizon, fleet) * (shift.cloud - 1));
  CostSwings& swings = fleet.swings;
  swings.growth = shifted_growth_swing(shift, hardware, fleet);
  add_items(fleet.cost_items, change);
  shift_energy(shift, fleet);
  scale_kinds(fleet.cost_items, kOwnersCloudCosts, cloud_factor, horizon);
  fleet.tco = total(fleet.cost_items);
  fleet.npv = net_present_value(yearly_totals(fleet.cost_items), horizon);

  const double own_factor = own_before > 0 ? cost_without_cloud(fleet.cost_items, horizon) / own_before : 1;
  for (auto* rate : {&fleet.cost_per_available_gpu_hour, &fleet.cost_per_used_gpu_hour}) {
    if (*rate) **rate *= own_factor;
  }
  // What is left of the serving swings without the owned services is that of the rented ones.
  for (const ServiceResult& service : fleet.services) add_serving_swings(service, swings, -1);
  scale_cloud_swings(swings, shift.cloud);
  for (ServiceResult& service : fleet.services) {
    scale_service(service, own_factor);
    add_serving_swings(service, swings);
  }
  swings.hardware_prices *= shift.hardware;
  swings.tariff = plan.uncertainty.tariff * sum_of_kinds(fleet.cost_items, kEnergyCosts) * (1 + horizon.tax_rate);
}

}  // namespace rackcast
