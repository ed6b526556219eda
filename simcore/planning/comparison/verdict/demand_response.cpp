#include "simcore/planning/comparison/verdict/demand_response.hpp"

#include <algorithm>
#include <cmath>

namespace rackcast {
namespace {

/// One year at another demand, relative to the plan.
struct ScaledYear {
  double work = 1;
  double rent = 1;  ///< of the instances for all that work
};

ScaledYear scaled_year(const CostModel& model, const ScaledDemand& demand, int year) {
  const double growth = 1 + model.plan.workload.growth;
  const double work = work_factor(model.plan, demand, year);
  if (!demand.follows_curve || !model.cloud_price_at) return {work, work};
  const double planned = std::pow(growth, year - 1);
  const double price = model.cloud_price_at(planned);
  return {work, price > 0 ? work * model.cloud_price_at(planned * work) / price : work};
}

}  // namespace

double work_factor(const Plan& plan, const ScaledDemand& demand, int year) {
  const double growth = 1 + plan.workload.growth;
  return demand.factor * std::pow(std::max(0.1, growth + demand.growth) / growth, year - 1);
}

double rented_share(const RentedWork& period, double work) {
  const double planned = period.share();
  if (!period.has_gpus || period.load == 0) return planned;
  const double beyond_capacity = std::max(0.0, 1 - (1 - planned) / (std::min(period.load, 1.0) * work));
  if (period.load >= 1) return beyond_capacity;
  // The share that bursts is taken to grow with the square of the demand, until all further work is rented.
  return std::max(beyond_capacity, std::min(planned * work * work, std::max(planned, 1 - (1 - planned) / work)));
}

double extra_rent(const CostModel& model, const ScaledDemand& demand) {
  const CloudStudy& cloud = model.cheapest();
  double extra = 0;
  for (int year = 1; year <= model.horizon.count(); ++year) {
    const RentLines lines = rent_lines(model, cloud, year);
    const auto [work, rent] = scaled_year(model, demand, year);
    const double paid = std::max(0.0, 1 - lines.free_share / work);
    const double by_use = paid * (rent * lines.instances.total() + work * lines.egress) -
                          (1 - lines.free_share) * (lines.instances.total() + lines.egress);
    const double staff = model.horizon.length(year) * renting_staff_cost(model, rented_gpus(cloud, year, work));
    extra += (by_use + (work - 1) * lines.checkpoint_storage) * model.horizon.outlay(year) +
             (staff - lines.staff) * model.horizon.index(year);
  }
  return extra;
}

double extra_owning_cost(const CostModel& model, const FleetUse& use, const ScaledDemand& demand) {
  double extra = 0;
  for (std::size_t index = 0; index < use.work.size(); ++index) {
    const RentedWork& period = use.work[index];
    const auto [work, rent] = scaled_year(model, demand, period.year);
    const double share = rented_share(period, work);
    if (period.share() < 1) extra += use.energy[index] * (work * (1 - share) / (1 - period.share()) - 1);
    // A fleet that rents almost nothing has no price of its own to go by, and gets the renter's.
    const double instances = use.cloud.costs[index].instances;
    const double for_all = period.share() > 0.01
                               ? instances / period.share()
                               : rent_lines(model, model.cheapest(), period.year).instances.total() * period.length;
    extra += for_all * (share * rent - period.share()) * model.horizon.outlay(period.year);
  }
  return extra;
}

std::optional<double> break_even_factor(const std::function<double(double)>& excess, double highest) {
  const bool owning_costs_more = excess(1) > 0;
  const auto has_turned = [&](double factor) { return (excess(factor) > 0) != owning_costs_more; };
  const double limit = owning_costs_more ? std::max(1.0, highest) : 1e-3;
  double holds = 1;
  double turned = 1;
  do {
    if (turned == limit) return std::nullopt;
    holds = turned;
    turned = owning_costs_more ? std::min(limit, 1.5 * holds) : std::max(limit, holds / 1.5);
  } while (!has_turned(turned));
  for (int halving = 0; halving < 30; ++halving) {
    const double middle = (holds + turned) / 2;
    (has_turned(middle) ? turned : holds) = middle;
  }
  return turned;
}

CostSwings cloud_swings(const UncertaintySpec& spreads, const std::function<double(const ScaledDemand&)>& extra,
                        double instances, double job_instances, double time_factor) {
  return {.speed_ups = job_instances * (std::pow(time_factor, spreads.speed_ups) - 1),
          .cloud_prices = instances * spreads.cloud_prices,
          .growth = (extra({.growth = spreads.growth}) - extra({.growth = -spreads.growth})) / 2};
}

}  // namespace rackcast
