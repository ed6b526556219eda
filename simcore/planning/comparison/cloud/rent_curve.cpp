#include "simcore/planning/comparison/cloud/rent_curve.hpp"

#include <algorithm>
#include <cmath>

#include "workloads/synthesis/resample.hpp"

namespace rackcast {

double RentCurve::price_at(double factor) {
  constexpr double kMostJobs = 400'000;  // a larger demand is steady enough for its price to stay the same
  const auto jobs = static_cast<double>(today_.trace->jobs.size());
  if (jobs > kMostJobs) return 1;
  const double highest = std::min(std::floor(2 * std::log2(kMostJobs / jobs)), 20.0);
  const double step = std::clamp(2 * std::log2(factor), -12.0, highest);
  const int below = static_cast<int>(std::floor(step));
  return step == below ? price_at_step(below) : std::lerp(price_at_step(below), price_at_step(below + 1), step - below);
}

double RentCurve::price_at_step(int step) {
  // A step at which no GPU job is left takes the price of the next one towards today's demand.
  for (;; step += step > 0 ? -1 : 1) {
    const auto [known, is_new] = prices_.try_emplace(step);
    if (is_new) known->second = step == 0 ? price_of(today_) : price_when_scaled(std::exp2(step / 2.0));
    if (known->second > 0 || step == 0) return known->second;
  }
}

double RentCurve::price_when_scaled(double factor) const {
  const WorkloadSpec& workload = model_.plan.workload;
  try {
    const Trace trace = resampled(*today_.trace, factor, workload.seed);
    return price_of(analyse_grown_demand(trace, today_, workload, model_.recorded));
  } catch (const InputError&) {
    return 0;
  }
}

double RentCurve::price_of(const Demand& demand) const {
  const CloudStudy& cloud = model_.cheapest();
  const CloudYear year =
      cloud.measure(demand, cloud.baselines_for(demand, model_.catalog, simulator_), model_.catalog.rules);
  const CloudStudy steady{cloud.market, std::vector(cloud.years.size(), year)};
  double cost = 0;
  for (const RentYear& rent : steady.rent_for(std::vector(steady.years.size(), 1.0), model_.horizon))
    cost += rent.total();
  return year.gpu_hours > 0 ? cost / year.gpu_hours : 0;
}

}  // namespace rackcast
