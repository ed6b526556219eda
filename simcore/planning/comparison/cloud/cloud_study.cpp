#include "simcore/planning/comparison/cloud/cloud_study.hpp"

#include <algorithm>
#include <cmath>

#include "simcore/planning/comparison/cloud/packing.hpp"

namespace rackcast {
namespace {

/// Returns the hours paid per hour of work on spot instances, or nothing if a kind of job does not use them.
std::optional<double> spot_stretch_of(const JobKind& kind, const Baseline& baseline, const CloudOffer& offer,
                                      const Rules& rules) {
  // Only jobs that write checkpoints can use spot instances.
  const Seconds interval = kind.job_class->checkpoint_interval();
  const double stretch = interruption_stretch(
      std::ceil(baseline.instances * offer.gpus / offer.gpus_per_node) * rules.spot_interruptions_per_day.value() /
          kDay.value(),
      std::min(interval, kind.runtime * baseline.cloud_time_scale / static_cast<double>(kind.jobs)),
      rules.spot_restart_minutes.value() * kMinute);
  if (!offer.spot || interval == kNever || stretch * offer.spot->value() >= offer.per_hour.value()) return std::nullopt;
  return stretch;
}

CloudStudy::Request request_of(const JobKind& kind) {
  return {kind.job_class->id,
          kind.gpus,
          kind.cpus,
          kind.memory_mib,
          kind.nodes,
          kind.recorded_gpu,
          kind.recorded_gpus_per_node,
          kind.partition,
          kind.gpu_type,
          kind.use ? kind.use->bands : 0};
}

/// Returns the instance-hours that a kind's own share of its instances adds up to, over the trace.
double own_instance_hours(const JobKind& kind, const Baseline& baseline, const CloudOffer& offer) {
  return baseline.cloud_time_scale * (kind.runtime / kHour) * paid_slots(baseline, offer) / offer.gpus;
}

CloudYear packed_year(PackedJobs packed, const Demand& demand, const std::vector<Baseline>& baselines,
                      const CloudMarket& market, const Rules& rules) {
  const double spans = kYear / demand.span;
  CloudYear year{.pools = std::vector<PoolYear>(market.offers.size()),
                 .gpu_hours = demand.yearly_gpu_hours(),
                 .datasets_tb = demand.datasets_tb,
                 .checkpoints_tb = demand.checkpoints_tb,
                 .wait_hours = static_cast<double>(packed.delayed) * (market.startup / kHour) * spans};
  std::vector<double> spot_hours(market.offers.size());
  double used = 0;
  for (std::size_t index = 0; index < demand.kinds.size(); ++index) {
    const JobKind& kind = demand.kinds[index];
    const Baseline& baseline = baselines[index];
    const double rent = baseline.rent_per_hour * (kind.runtime / kHour) * spans;
    year.on_demand += rent;
    if (!baseline.offer) {
      year.cores += rent;
      continue;
    }
    const CloudOffer& offer = market.offers[*baseline.offer];
    PoolYear& pool = year.pools[*baseline.offer];
    const double hours = own_instance_hours(kind, baseline, offer);
    pool.hours += hours;
    used += (1 - baseline.empty_share) * baseline.instances * baseline.cloud_time_scale * (kind.runtime / kHour) *
            offer.per_hour.value();
    if (const auto stretch = spot_stretch_of(kind, baseline, offer, rules)) {
      pool.spot_share += market.spot_share * hours;
      spot_hours[*baseline.offer] += market.spot_share * hours * *stretch;
    }
  }
  if (const double cost = packed.cost_at(market); cost > 0) year.empty_share = 1 - used / cost;
  for (std::size_t offer = 0; offer < year.pools.size(); ++offer) {
    PoolYear& pool = year.pools[offer];
    if (pool.spot_share > 0) {
      pool.spot_stretch = spot_hours[offer] / pool.spot_share;
      pool.spot_share /= pool.hours;
    }
    pool.hours = packed.pools[offer].paid / kHour * spans;
    if (market.offers[offer].one_year || market.offers[offer].three_years)
      pool.layers = std::move(packed.pools[offer].layers);
  }
  return year;
}

/// Prices a year by a cloud bill, whose hours include idle time, and whose price includes spot instances and
/// commitments.
CloudYear as_billed(CloudYear year) {
  year.pools.assign(year.pools.size(), {});
  year.cores = year.on_demand;
  year.empty_share = 0;
  return year;
}

}  // namespace

CloudYear measure_packed(const CloudStudy& cloud, PackedJobs packed, const Demand& demand,
                         const std::vector<Baseline>& baselines, const Rules& rules) {
  CloudYear year = packed_year(std::move(packed), demand, baselines, cloud.market, rules);
  return cloud.billed_per_gpu_hour ? as_billed(std::move(year)) : year;
}

CloudYear measure_cloud_year(const Demand& demand, const std::vector<Baseline>& baselines, const CloudMarket& market,
                             const Rules& rules) {
  return packed_year(pack_jobs(demand, baselines, market), demand, baselines, market, rules);
}

CloudYear CloudStudy::settle_fits(const Demand& today, std::vector<CloudFit> found, const Rules& rules) {
  const auto baselines_of = [&](Baseline CloudFit::* choice) {
    std::vector<Baseline> baselines(found.size());
    std::ranges::transform(found, baselines.begin(), choice);
    return baselines;
  };
  PackedJobs packed = pack_jobs(today, baselines_of(&CloudFit::shared), market);
  if (std::ranges::any_of(found, [](const CloudFit& fit) { return fit.shared.offer != fit.dedicated.offer; })) {
    if (PackedJobs dedicated = pack_jobs(today, baselines_of(&CloudFit::dedicated), market);
        dedicated.cost_at(market) < packed.cost_at(market)) {
      packed = std::move(dedicated);
      for (CloudFit& fit : found) fit.shared = fit.dedicated;
    }
  }
  // Each job also bears its part of the GPUs that stay empty on the instances that it shares.
  std::vector<double> own_hours(market.offers.size());
  for (std::size_t kind = 0; kind < found.size(); ++kind) {
    const Baseline& rented = found[kind].shared;
    if (rented.offer)
      own_hours[*rented.offer] += own_instance_hours(today.kinds[kind], rented, market.offers[*rented.offer]);
  }
  for (std::size_t kind = 0; kind < found.size(); ++kind) {
    CloudFit& fit = found[kind];
    if (const auto offer = fit.shared.offer; offer && own_hours[*offer] > 0) {
      const double loss = std::max(1.0, packed.pools[*offer].occupied / kHour / own_hours[*offer]);
      fit.shared.rent_per_hour *= loss;
      fit.cheapest.rent_per_hour *= loss;
    }
    if (billed_per_gpu_hour && today.kinds[kind].gpus > 0)
      fit.cheapest.rent_per_hour = fit.shared.rent_per_hour = *billed_per_gpu_hour * today.kinds[kind].gpus;
    fits.emplace(request_of(today.kinds[kind]), fit);
  }
  return measure_packed(*this, std::move(packed), today, baselines_of(&CloudFit::shared), rules);
}

const CloudFit* CloudStudy::fit_of(const JobKind& kind) const {
  const auto found = fits.find(request_of(kind));
  return found == fits.end() ? nullptr : &found->second;
}

std::vector<Baseline> CloudStudy::baselines_for(const Demand& demand, const Catalog& catalog,
                                                Simulator& simulator) const {
  std::vector<Baseline> baselines;
  baselines.reserve(demand.kinds.size());
  for (const JobKind& kind : demand.kinds) {
    const CloudFit* fit = fit_of(kind);
    if (fit == nullptr) return find_baselines(demand, market, catalog, simulator);
    baselines.push_back(fit->shared);
  }
  return baselines;
}

CloudYear CloudStudy::measure(const Demand& demand, const std::vector<Baseline>& baselines, const Rules& rules) const {
  return measure_packed(*this, pack_jobs(demand, baselines, market), demand, baselines, rules);
}

void CloudStudy::add_year(CloudYear next, const Horizon& horizon) {
  years.push_back(std::move(next));
  if (std::ssize(years) >= horizon.count()) job_rents = rent_for(std::vector(years.size(), 1.0), horizon);
}

std::vector<RentYear> CloudStudy::rent_for(const std::vector<double>& shares, const Horizon& horizon) const {
  std::vector<RentYear> rents(years.size());
  for (std::size_t index = 0; index < years.size(); ++index) {
    const int year = static_cast<int>(index) + 1;
    rents[index].on_demand =
        shares[index] * years[index].cores * horizon.length(year) * horizon.instance_index(year) / horizon.index(year);
  }
  for (std::size_t offer = 0; offer < market.offers.size(); ++offer) {
    if (std::ranges::all_of(years, [&](const CloudYear& year) { return year.pools[offer].hours == 0; })) continue;
    std::vector<PoolYear> pool;
    pool.reserve(years.size());
    for (std::size_t year = 0; year < years.size(); ++year)
      pool.push_back(peak_of(years[year].pools[offer], shares[year]));
    const std::vector<RentYear> mix = cheapest_mix(market.offers[offer], pool, horizon);
    for (std::size_t year = 0; year < years.size(); ++year)
      rents[year] = {rents[year].on_demand + mix[year].on_demand, rents[year].spot + mix[year].spot,
                     rents[year].committed + mix[year].committed};
  }
  return rents;
}

}  // namespace rackcast
