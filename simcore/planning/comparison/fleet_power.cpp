#include "simcore/planning/comparison/fleet_power.hpp"

#include <algorithm>

#include "simcore/economics/staffing.hpp"

namespace rackcast {
namespace {

bool has_nodes(const Cluster& cluster) { return cluster.nodes() + cluster.cpu_nodes() > 0; }

/// Returns the power with services running but no jobs.
Watts standing_power(const Cluster& cluster, const Simulated* replay, const Rules& rules) {
  Watts power = has_nodes(cluster) ? idle_power(cluster, rules) : Watts{};
  if (replay == nullptr) return power;
  for (const ServiceResult& served : replay->services) power += served.busy_it_kw * kKilowatt;
  return power;
}

Watts mean_power(const ReplayedPeriod& period, const Rules& rules) {
  return standing_power(*period.when->cluster, period.replay, rules) + job_power(period);
}

double peak_kw(const ReplayedPeriod& period, const Rules& rules) {
  double kw = standing_power(*period.when->cluster, nullptr, rules) / kKilowatt;
  if (period.replay == nullptr) return kw;
  for (const ServiceResult& served : period.replay->services)
    kw += served.gpus > 0 ? served.busy_it_kw / served.mean_load : 0;
  return kw + period.replay->peak_busy_it_kw;
}

}  // namespace

Watts job_power(const ReplayedPeriod& period) {
  return period.replay == nullptr ? Watts{} : period.replay->busy_it_kw * kKilowatt * (1 - period.replay->excess_share);
}

std::vector<Operation> operations_of(const std::vector<ReplayedPeriod>& periods, const Rules& rules) {
  std::vector<Operation> all;
  for (auto period = periods.begin(); period != periods.end(); ++period) {
    const FleetPeriod& when = *period->when;
    // Staff who prepare for the first GPUs are paid from the day of the order.
    const auto staffed = std::find_if(period, periods.end(), [](const ReplayedPeriod& later) {
      return later.when->has_gpus() || !later.when->awaits_delivery;
    });
    all.push_back({when.year, when.start, when.end, has_nodes(*when.cluster) ? when.cluster.get() : nullptr,
                   mean_power(*period, rules),
                   staffed == periods.end() ? 0 : staffed_gpus_of(*staffed->when->cluster)});
  }
  return all;
}

void describe_power(const CostModel& model, const Purchase& purchase, const std::vector<ReplayedPeriod>& periods,
                    CandidateResult& result) {
  const Rules& rules = model.catalog.rules;
  Seconds in_service;
  for (const ReplayedPeriod& period : periods) {
    const FleetPeriod& when = *period.when;
    const double kwh = mean_power(period, rules) * (when.length() * kYear) / kKilowattHour * model.site.pue;
    result.by_year.at(static_cast<std::size_t>(when.year - 1)).energy_kwh += kwh;
    result.energy_kwh += kwh;
    result.peak_it_kw = std::max(result.peak_it_kw, peak_kw(period, rules));
    if (has_nodes(*when.cluster)) in_service += when.length() * kYear;
  }
  result.standing_it_kw = standing_power(purchase.cluster, &result, rules) / kKilowatt;
  if (in_service > Seconds{}) result.mean_it_kw = result.energy_kwh / model.site.pue / (in_service / kHour);
  result.operating_tco2e = result.energy_kwh * model.site.grid_g_per_kwh / 1e6;
}

}  // namespace rackcast
