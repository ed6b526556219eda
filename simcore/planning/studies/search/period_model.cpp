#include "simcore/planning/studies/search/period_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rackcast {
namespace {

constexpr double kShortWait = 60;  // in seconds; it is added to waits, so that shorter ones count as nearly equal
constexpr double kPriorWeight = 1e-6;

/// Returns the load that stays on the cluster if the burst rule is limited. One without limits caps waits instead.
double local_load(const SketchedPeriod& period) {
  return std::max(1e-6, period.bursts_freely ? period.load : period.load * (1 - period.burst_share));
}

/// Returns the logarithm of the wait in a queue with several servers, by Sakasegawa's approximation (1977).
double theoretical_wait(const SketchedPeriod& period) {
  constexpr double kServiceTime =
      200 * 3600.0;                    // far above any mean run time, for a 95th percentile of bursty arrivals
  constexpr double kMostServers = 40;  // wide jobs and bursts make a large cluster queue like a small one
  constexpr double kFull = 0.95;
  const double servers = std::min(period.gpus, kMostServers);
  const double load = std::min(local_load(period), kFull);
  const double wait = std::log(kServiceTime / servers / (1 - load)) +
                      (std::sqrt(2 * (servers + 1)) - 1) * std::log(load) + 2 * std::log(local_load(period) / load);
  return period.bursts_freely ? std::min(wait, std::log(period.burst_after_s + kShortWait)) : wait;
}

/// Returns the share of the work that typically bursts because it finds no gap, which the fluid model misses.
double share_without_gap(const SketchedPeriod& period) {
  return 0.002 + 0.1 * std::pow(std::min(period.load, 1.0), 2) * (1 - period.burst_share);
}

double chance_within(double margin, double uncertainty) { return 1 / (1 + std::exp(-2 * margin / uncertainty)); }

double wait_margin(double wait_s, double limit_s) {
  return wait_s == 0 ? 3 : std::log((limit_s + kShortWait) / (wait_s + kShortWait));
}

}  // namespace

double PeriodModel::State::uncertainty() const {
  return is_known ? 0.001 : std::min(2.0, 0.15 + nearest / 2) * (period.bursts_freely ? 0.2 : 1);
}

double PeriodModel::State::wait_s(std::size_t figure) const {
  return std::max(0.0, std::exp(usual_wait + departure(figure)) - kShortWait - 1e-6);
}

PeriodModel::PeriodModel(const Plan& plan, const DesignLimits& limits) : first_limit_s_(limits.wait_s) {
  if (!limits.has_targets) return;
  for (const WaitTarget& target : plan.targets) limits_s_.push_back(target.wait_hours * kHour.value());
}

void PeriodModel::learn(State& state, const State& observed) {
  const SketchedPeriod& a = state.period;
  const SketchedPeriod& b = observed.period;
  if (state.is_known || (a.burst_after_s < 0) != (b.burst_after_s < 0)) return;
  const double distance =
      4 * std::abs(state.log_load - observed.log_load) + std::abs(state.log_gpus - observed.log_gpus) +
      2 * std::abs(state.log_speed - observed.log_speed) + std::abs(state.log_node_size - observed.log_node_size) / 2 +
      (a.demand_factor == b.demand_factor ? 0 : 0.4) + (a.burst_after_s == b.burst_after_s ? 0 : 1);
  const double weight = 1 / ((distance + 0.05) * (distance + 0.05) * (distance + 0.05));
  state.weight += weight;
  state.nearest = std::min(state.nearest, distance);
  for (std::size_t figure = 0; figure < state.sums.size(); ++figure)
    state.sums[figure] += weight * observed.sums[figure];
}

void PeriodModel::add(std::span<const SketchedPeriod> periods) {
  for (const SketchedPeriod& period : periods) {
    if (!index_.try_emplace(period.replay, states_.size()).second) continue;
    State state{period,
                std::log(local_load(period)),
                std::log(period.gpus),
                std::log(period.capacity / period.gpus),
                std::log(period.gpus / period.nodes),
                theoretical_wait(period),
                false,
                kPriorWeight,
                kNever.value(),
                std::vector<double>(kTargets + limits_s_.size())};
    state.sums[kBurst] = kPriorWeight;
    for (const std::size_t observed : observations_) learn(state, states_[observed]);
    states_.push_back(std::move(state));
  }
}

void PeriodModel::observe(const SketchedPeriod& period, const Simulated& replay) {
  const std::size_t index = index_.at(period.replay);
  State& state = states_[index];
  if (state.is_known) return;
  std::vector<double> departures(state.sums.size());
  // A replay shows only on which side of full the cluster is, and a wait of zero shows only an upper bound.
  const double load = replay.overloaded ? std::max(1.04, 1 / std::max(0.1, 1 - replay.excess_share)) : 0.97;
  const double bound = std::log(load) - state.log_load;
  departures[kLoad] =
      replay.overloaded ? std::max(bound, state.departure(kLoad)) : std::min(bound, state.departure(kLoad));
  const double burst =
      (replay.burst_rent_for_trace + replay.burst_data_for_trace) / std::max(replay.rent_for_trace, 1e-9);
  departures[kBurst] = (burst - period.burst_share) / share_without_gap(period);
  const auto set_wait = [&](std::size_t figure, double wait_s) {
    const double departure = std::log(wait_s + kShortWait) - state.usual_wait;
    departures[figure] = wait_s > 0 ? departure : std::min(departure, state.departure(figure));
  };
  set_wait(kWait, replay.wait_s.value_or(WaitSummary{}).p95);
  for (std::size_t target = 0; target < limits_s_.size(); ++target)
    set_wait(kTargets + target, target < replay.target_waits.size() ? replay.target_waits[target].wait_s : 0);
  state.sums = std::move(departures);
  state.weight = 1;
  state.is_known = true;
  observations_.push_back(index);
  for (State& other : states_) learn(other, state);
}

/// Returns the wait over the periods of a year. Their mean is close to the percentile of all their jobs together.
double PeriodModel::pooled_wait(std::span<const SketchedPeriod> year, std::size_t figure) const {
  double sum = 0;
  double length = 0;
  for (const SketchedPeriod& period : year) {
    if (!period.counts_for_waits) continue;
    sum += period.length * state_of(period).wait_s(figure);
    length += period.length;
  }
  return length > 0 ? sum / length : 0;
}

double PeriodModel::chance_of(std::span<const SketchedPeriod> year, double uncertainty) const {
  const SketchedPeriod& last = year.back();
  const State& state = state_of(last);
  double chance = 1;
  if (last.is_settled && !last.bursts_freely)
    chance = chance_within(-state.log_load - state.departure(kLoad),
                           state.is_known ? 1e-3 : 0.03 + state.uncertainty() / 20);
  if (last.is_first && first_limit_s_)
    chance = std::min(chance, chance_within(wait_margin(state.wait_s(kWait), *first_limit_s_), state.uncertainty()));
  for (std::size_t target = 0; target < limits_s_.size(); ++target)
    chance = std::min(chance,
                      chance_within(wait_margin(pooled_wait(year, kTargets + target), limits_s_[target]), uncertainty));
  return chance;
}

Outlook PeriodModel::outlook(std::span<const SketchedPeriod> periods, const std::vector<bool>& is_replayed) const {
  Outlook outlook;
  double most_telling = -1;
  std::size_t previous = 0;
  for (auto first = periods.begin(); first != periods.end();) {
    const auto end = std::find_if(first, periods.end(), [&](const SketchedPeriod& p) { return p.year != first->year; });
    const std::span year(first, end);
    first = end;
    const auto at = static_cast<std::size_t>(year.front().year - 1);
    if (at < is_replayed.size() && is_replayed[at]) continue;
    const bool is_pooled = std::ranges::count(year, true, &SketchedPeriod::counts_for_waits) > 1;
    double uncertainty = is_pooled && !year.front().bursts_freely ? 0.5 : 0;
    double bursting = 0;
    bool is_open = false;
    for (const SketchedPeriod& period : year) {
      const State& state = state_of(period);
      uncertainty = std::max(uncertainty, state.uncertainty());
      is_open = is_open || !state.is_known;
      outlook.replays += !state.is_known && std::exchange(previous, period.replay) != period.replay ? 1 : 0;
      if (period.burst_after_s < 0) continue;
      const double extra = std::clamp(state.departure(kBurst) * share_without_gap(period), -period.burst_share,
                                      1.1 - period.burst_share);
      outlook.extra_cost += extra * period.rent;
      bursting += period.burst_share + extra;
    }
    // Without growth, later years repeat a period and so add no risk.
    const bool is_repeat =
        year.size() == 1 && year.data() != periods.data() && (year.data() - 1)->replay == year.front().replay;
    const double chance = chance_of(year, uncertainty);
    outlook.chance = is_repeat ? std::min(outlook.chance, chance) : outlook.chance * chance;
    const double wait_s = pooled_wait(year, kWait);
    if (wait_s >= outlook.wait_s) std::tie(outlook.wait_s, outlook.uncertainty) = std::pair(wait_s, uncertainty);
    const double telling = 10 * (1 - chance) + bursting + std::log(wait_s + kShortWait) / 10 + year.back().load / 100;
    if (is_open && telling > most_telling)
      std::tie(most_telling, outlook.next_year) = std::pair(telling, year.front().year);
  }
  return outlook;
}

}  // namespace rackcast
