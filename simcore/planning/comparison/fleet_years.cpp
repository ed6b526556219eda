#include "simcore/planning/comparison/fleet_years.hpp"

#include <algorithm>

#include "simcore/planning/gpu_use/gpu_parts.hpp"

namespace rackcast {
namespace {

/// Returns the share of the waits that are at most `wait`, interpolated between their percentiles.
double share_within(const std::vector<double>& percentiles, double wait) {
  const auto above = std::ranges::upper_bound(percentiles, wait);
  if (above == percentiles.end()) return 1;
  if (above == percentiles.begin()) return 0;
  const double below = *std::prev(above);
  return (static_cast<double>(above - percentiles.begin()) - 1 + (wait - below) / (*above - below)) /
         static_cast<double>(percentiles.size() - 1);
}

/// The waits of one set of jobs in the periods of a year.
class PooledWaits {
 public:
  /// Adds a period, with its exact wait at the percentile that will be asked for.
  void add(double weight, const std::vector<double>& percentiles, double exact) {
    if (!percentiles.empty()) periods_.emplace_back(weight, &percentiles);
    least_ = std::min(least_, exact);
    most_ = std::max(most_, exact);
  }

  [[nodiscard]] double at(double percentile) const {
    return least_ < most_ && !periods_.empty() ? std::clamp(pooled_percentile(periods_, percentile), least_, most_)
                                               : most_;
  }

 private:
  std::vector<std::pair<double, const std::vector<double>*>> periods_;
  double least_ = kNever.value(), most_ = 0;
};

std::optional<WaitSummary> pooled_summary(const std::vector<ReplayedPeriod>& periods) {
  if (periods.size() == 1) return periods.front().replay->wait_s;
  WaitSummary pooled;
  PooledWaits median;
  PooledWaits tail;
  double length = 0;
  for (const auto& [when, replay] : periods) {
    const std::optional<WaitSummary> wait_s = replay->wait_s;
    if (!wait_s) continue;
    length += when->length();
    pooled.mean += when->length() * wait_s->mean;
    pooled.max = std::max(pooled.max, wait_s->max);
    median.add(when->length(), replay->wait_percentiles_s, wait_s->p50);
    tail.add(when->length(), replay->wait_percentiles_s, wait_s->p95);
  }
  if (length == 0) return std::nullopt;
  return WaitSummary{pooled.mean / length, median.at(50), tail.at(95), pooled.max};
}

TargetYear judge_target(const WaitTarget& target, std::size_t index, const std::vector<ReplayedPeriod>& periods) {
  TargetYear year{target.wait_hours * kHour.value(), target.percentile, target.min_gpus, target.max_gpus,
                  target.accounts};
  PooledWaits waits;
  for (const auto& [when, replay] : periods) {
    if (index >= replay->target_waits.size() || replay->target_waits[index].jobs == 0) continue;
    const TargetWait& wait = replay->target_waits[index];
    year.jobs = std::max(year.jobs, wait.jobs);
    waits.add(when->length(), wait.percentiles_s, wait.wait_s);
  }
  year.wait_s = waits.at(target.percentile);
  return year;
}

}  // namespace

std::vector<ReplayedPeriod> replayed_periods(const Fleet& fleet, int year, const CandidateYear& replays) {
  const std::span<const FleetPeriod> periods = fleet.periods_in(year);
  const bool has_earlier = replays.earlier.size() + 1 == periods.size();
  std::vector<ReplayedPeriod> all;
  for (std::size_t index = 0; index < periods.size(); ++index) {
    const Simulated& replay =
        has_earlier && index < replays.earlier.size() ? replays.earlier[index] : replays.simulated;
    all.push_back({&periods[index], periods[index].has_gpus() ? &replay : nullptr});
  }
  return all;
}

double pooled_percentile(const std::vector<std::pair<double, const std::vector<double>*>>& periods, double percentile) {
  double weights = 0;
  double high = 0;
  for (const auto& [weight, waits] : periods) {
    weights += weight;
    high = std::max(high, waits->back());
  }
  const auto is_enough = [&](double wait) {
    double within = 0;
    for (const auto& [weight, waits] : periods) within += weight * share_within(*waits, wait);
    return within >= weights * (percentile / 100 - 1e-12);
  };
  if (is_enough(0)) return 0;
  for (double low = 0; high - low > 1e-9 * (1 + high);) {
    const double middle = (low + high) / 2;
    (is_enough(middle) ? high : low) = middle;
  }
  return high;
}

bool is_met(const TargetYear& target, const YearResult& year, const FleetPeriod& last) {
  const bool covers_no_job = target.jobs == 0 && last.has_gpus() && year.jobs_unrunnable == 0;
  return last.precedes_first_delivery || covers_no_job || (target.wait_s <= target.limit_s + 1e-6 && !year.overloaded);
}

YearResult summarise_year(const Plan& plan, const Site& site, const Fleet& fleet, int year,
                          const CandidateYear& replays) {
  std::vector<ReplayedPeriod> periods = replayed_periods(fleet, year, replays);
  const FleetPeriod& last = *periods.back().when;
  const Simulated& replay = replays.simulated;
  // While an order is on its way, the work that the fleet cannot take is rented.
  YearResult result{year, replays.demand_factor, last.cluster->gpus(), replay.offered_load,
                    replay.overloaded && !last.awaits_delivery};
  result.demand_gpu_hours = replays.demand_gpu_hours;
  result.capacity_gpu_hours = replay.capacity_reference_gpu_hours;
  result.jobs_unrunnable = last.awaits_delivery ? 0 : replay.jobs_unrunnable;
  result.bottleneck = replay.bottleneck;
  for (const ReplayedPeriod& period : periods) {
    result.it_kw = std::max(result.it_kw, period.when->cluster->nameplate() / kKilowatt);
    result.racks = std::max(result.racks, count_racks(pack_racks(*period.when->cluster, site)));
  }
  std::erase_if(periods, [&](const ReplayedPeriod& period) {
    return period.replay == nullptr || (period.when->precedes_first_delivery && !last.precedes_first_delivery);
  });
  result.wait_s = pooled_summary(periods);
  for (std::size_t index = 0; index < plan.targets.size(); ++index) {
    TargetYear& target = result.targets.emplace_back(judge_target(plan.targets[index], index, periods));
    target.met = is_met(target, result, last);
  }
  return result;
}

void find_critical_years(int first_year, double saturated_load, CandidateResult& result) {
  const auto badness = [first_year](const YearResult& year) {
    if (year.overloaded) return kNever.value();
    return year.year < first_year ? -1 : year.wait_s.value_or(WaitSummary{}).p95;
  };
  const YearResult& worst = *std::ranges::max_element(result.by_year, {}, badness);
  result.worst_year = worst.year;
  result.worst_wait_s = worst.wait_s;
  const auto saturated = std::ranges::find_if(result.by_year, [&](const YearResult& year) {
    return year.overloaded || (year.year >= first_year && year.offered_load >= saturated_load);
  });
  if (saturated != result.by_year.end()) result.saturation_year = saturated->year;
}

std::vector<FleetEntry> fleet_entries(const Fleet& fleet, double years, const Catalog& catalog) {
  using Kind = Acquisition::Kind;
  std::vector<FleetEntry> entries;
  for (const Acquisition& item : fleet.acquisitions()) {
    if (item.kind == Kind::kShared) continue;
    FleetEntry entry{.owned = item.year == 0,
                     .buy_year = item.year,
                     .in_service = item.delivered,
                     .warranty_end = item.warranty_end,
                     .price = total(item.bill)};
    if (item.retired < years) {
      entry.retire_year = static_cast<int>(item.retired) + 1;
      entry.out_of_service = item.retired;
    }
    if (item.kind == Kind::kStorage) {
      const StorageSpec& storage = fleet.spec().storage[item.index];
      entry.tier = catalog.tiers.at(storage.tier).name;
      entry.tb = storage.tb;
    } else {
      const NodeGroupSpec& group = fleet.spec().nodes[item.index];
      const bool is_nodes = item.kind == Kind::kNodes;
      entry.name = group.name.value_or("");
      entry.gpu = group.gpu;
      entry.nodes = is_nodes ? group.count : 0;
      if (group.has_gpus())
        entry.gpus = group.count * (is_nodes ? group.gpus_per_node : group.gpu_slots.value_or(0) - group.gpus_per_node);
      entry.retired_early = group.retired_early && entry.retire_year;
      if (is_nodes) entry.age_years = group.age_years;
      entry.mig = group.mig;
      entry.jobs_per_gpu = group.jobs_per_gpu;
      if (group.is_for_light_jobs()) entry.max_utilization = utilization_limit(group);
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace rackcast
