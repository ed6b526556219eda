#include "simcore/planning/comparison/cloud_study.hpp"

#include <algorithm>
#include <queue>

namespace rackcast {
namespace {

/// Measures how long each number of instances is running. Jobs must be added in the order of their start times.
class Occupancy {
 public:
  void add(Seconds start, Seconds end, std::size_t instances) {
    advance(start);
    ends_.emplace(end, instances);
    running_ += instances;
  }

  std::vector<double> layers(Seconds span) && {
    advance(kNever);
    std::vector<double> shares(std::max<std::size_t>(1, time_at_.size()) - 1);
    Seconds at_least;
    for (std::size_t count = shares.size(); count > 0; --count)
      shares[count - 1] = (at_least += time_at_[count]) / span;
    return shares;
  }

 private:
  void advance(Seconds time) {
    for (; !ends_.empty() && ends_.top().first <= time; ends_.pop()) {
      move_to(ends_.top().first);
      running_ -= ends_.top().second;
    }
    move_to(time);
  }

  void move_to(Seconds time) {
    if (running_ >= time_at_.size()) time_at_.resize(running_ + 1);
    if (running_ > 0) time_at_[running_] += time - now_;
    now_ = time;
  }

  using End = std::pair<Seconds, std::size_t>;
  std::priority_queue<End, std::vector<End>, std::greater<>> ends_;
  std::vector<Seconds> time_at_;
  std::size_t running_ = 0;
  Seconds now_;
};

}  // namespace

CloudYear measure_cloud_year(const Demand& demand, const std::vector<Baseline>& baselines, const CloudMarket& market,
                             const Rules& rules) {
  CloudYear year{std::vector<PoolYear>(market.offers.size())};
  std::vector<double> spot_hours(market.offers.size());
  for (std::size_t index = 0; index < demand.kinds.size(); ++index) {
    const JobKind& kind = demand.kinds[index];
    const Baseline& baseline = baselines[index];
    const double recorded_hours = kind.runtime / kHour * (kYear / demand.span);
    year.on_demand += baseline.rent_per_hour * recorded_hours;
    year.empty_share += baseline.empty_share * baseline.rent_per_hour * recorded_hours;
    year.gpu_hours += kind.gpus * kind.reference_factor * recorded_hours;
    if (!baseline.offer) {
      year.cores += baseline.rent_per_hour * recorded_hours;
      continue;
    }
    const CloudOffer& offer = market.offers[*baseline.offer];
    PoolYear& pool = year.pools[*baseline.offer];
    const double hours = baseline.instances * baseline.cloud_time_scale * recorded_hours;
    pool.hours += hours;
    // Only jobs that write checkpoints can use spot instances.
    const Seconds interval = kind.job_class->checkpoint_interval();
    const double stretch = interruption_stretch(
        baseline.instances * rules.spot_interruptions_per_day.value() / kDay.value(),
        std::min(interval, kind.runtime * baseline.cloud_time_scale / static_cast<double>(kind.jobs)),
        rules.spot_restart_minutes.value() * kMinute);
    if (!offer.spot || interval == kNever || stretch * offer.spot->value() >= offer.per_hour.value()) continue;
    pool.spot_share += market.spot_share * hours;
    spot_hours[*baseline.offer] += market.spot_share * hours * stretch;
  }

  if (year.on_demand > 0) year.empty_share /= year.on_demand;

  std::vector<Occupancy> occupancies(market.offers.size());
  for (std::size_t index = 0; index < demand.trace->jobs.size(); ++index) {
    const Job& job = demand.trace->jobs[index];
    const Baseline& baseline = baselines[demand.kind_of_job[index]];
    if (baseline.offer && (market.offers[*baseline.offer].one_year || market.offers[*baseline.offer].three_years))
      occupancies[*baseline.offer].add(job.submit, job.submit + job.runtime * baseline.cloud_time_scale,
                                       static_cast<std::size_t>(baseline.instances));
  }
  for (std::size_t offer = 0; offer < year.pools.size(); ++offer) {
    PoolYear& pool = year.pools[offer];
    pool.layers = std::move(occupancies[offer]).layers(demand.span);
    if (pool.spot_share == 0) continue;
    pool.spot_stretch = spot_hours[offer] / pool.spot_share;
    pool.spot_share /= pool.hours;
  }
  return year;
}

void CloudStudy::add_year(CloudYear next, const Horizon& horizon) {
  years.push_back(std::move(next));
  if (std::ssize(years) < horizon.count()) return;
  std::vector<RentYear> rents(years.size());
  for (std::size_t year = 0; year < years.size(); ++year)
    rents[year].on_demand = years[year].cores * horizon.length(static_cast<int>(year) + 1);
  for (std::size_t offer = 0; offer < market.offers.size(); ++offer) {
    std::vector<PoolYear> pool;
    pool.reserve(years.size());
    for (const CloudYear& year : years) pool.push_back(year.pools[offer]);
    const std::vector<RentYear> mix = cheapest_mix(market.offers[offer], pool, horizon);
    for (std::size_t year = 0; year < years.size(); ++year)
      rents[year] = {rents[year].on_demand + mix[year].on_demand, rents[year].spot + mix[year].spot,
                     rents[year].committed + mix[year].committed};
  }
  job_rents = std::move(rents);
}

}  // namespace rackcast
