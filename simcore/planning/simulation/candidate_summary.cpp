#include <algorithm>
#include <cmath>

#include "simcore/planning/simulation/candidate_simulation.hpp"
#include "simcore/scheduling/job_run.hpp"
#include "workloads/calendar.hpp"

namespace rackcast {
namespace {

std::vector<SizeWaits> waits_by_account(const Trace& trace, std::vector<std::vector<double>> waits) {
  constexpr std::size_t kNamed = 10;
  std::vector<std::size_t> jobs(waits.size());
  for (const Job& job : trace.jobs) ++jobs[job.account];
  std::vector<Label> order;
  for (Label account = 0; account < jobs.size(); ++account) {
    if (jobs[account] > 0) order.push_back(account);
  }
  std::ranges::stable_sort(order, std::greater<>(), [&](Label account) { return jobs[account]; });
  for (std::size_t place = kNamed + 1; place < order.size(); ++place)
    waits[order[kNamed]].insert(waits[order[kNamed]].end(), waits[order[place]].begin(), waits[order[place]].end());
  std::vector<SizeWaits> result;
  for (std::size_t place = 0; place < std::min(order.size(), kNamed + 1); ++place) {
    const std::string& name = trace.labels[order[place]];
    const std::size_t completed = waits[order[place]].size();
    if (const auto summary = summarise_waits(std::move(waits[order[place]])))
      result.push_back({place == kNamed && order.size() > kNamed + 1 ? "(all others)"
                        : name.empty()                               ? "(none)"
                                                                     : name,
                        completed, *summary});
  }
  return result;
}

/// Rounds to four decimals, which keeps the JSON of a timeline small.
std::vector<double> rounded(std::vector<double> values) {
  for (double& value : values) value = std::max(0.0, std::round(value * 1e4) / 1e4);
  return values;
}

void add_waits(const Trace& trace, const Problem& problem, const std::vector<Outcome>& outcomes, Simulated& result) {
  std::vector<double> from_submit;
  std::vector<double> from_eligible;
  std::map<int, std::vector<double>> by_size;
  std::vector<std::vector<double>> by_account(trace.labels.size());
  for (JobIndex index = 0; index < outcomes.size(); ++index) {
    if (!outcomes[index].completed()) continue;
    const Job& job = trace.jobs[problem.jobs[index].source];
    const Seconds queued = outcomes[index].start - problem.jobs[index].ready;
    from_eligible.push_back(queued.value());
    from_submit.push_back((queued + (job.eligible - job.submit)).value());
    by_size[size_band(size_of(job, true))].push_back(from_submit.back());
    by_account[job.account].push_back(from_submit.back());
  }
  result.jobs_completed = from_submit.size();
  result.jobs_unrunnable = outcomes.size() - from_submit.size();
  result.unrunnable = unrunnable_jobs(problem, outcomes);
  for (auto& [band, waits] : by_size) {
    const std::size_t jobs = waits.size();
    result.wait_by_size.push_back(
        {size_band_name(band), jobs, summarise_waits(std::move(waits)).value_or(WaitSummary{})});
  }
  result.wait_by_account = waits_by_account(trace, std::move(by_account));
  result.wait_s = summarise_waits(from_submit);
  result.eligible_wait_s = summarise_waits(std::move(from_eligible));
  std::ranges::sort(from_submit);
  for (std::size_t percent = 0; percent <= 100 && !from_submit.empty(); ++percent) {
    result.wait_percentiles_s.push_back(from_submit[(percent * (from_submit.size() - 1) + 50) / 100]);
  }
}

/// Measures the cumulative time during which at least one job was waiting.
class QueueClock {
 public:
  QueueClock(const Problem& problem, const std::vector<Outcome>& outcomes) {
    for (JobIndex index = 0; index < outcomes.size(); ++index) {
      const Seconds begin = problem.jobs[index].ready;
      const Seconds end = outcomes[index].start;
      if (!outcomes[index].completed() || end <= begin) continue;
      if (intervals_.empty() || begin > intervals_.back().end) intervals_.push_back({begin, end, until(begin)});
      intervals_.back().end = std::max(intervals_.back().end, end);
    }
  }

  [[nodiscard]] Seconds until(Seconds time) const {
    const auto after = std::ranges::upper_bound(intervals_, time, {}, &Interval::begin);
    if (after == intervals_.begin()) return {};
    const Interval& interval = *std::prev(after);
    return interval.before + std::min(time, interval.end) - interval.begin;
  }

 private:
  struct Interval {
    Seconds begin, end, before;
  };
  std::vector<Interval> intervals_;
};

GpuTime divide_gpu_time(const Problem& problem, const std::vector<Outcome>& outcomes, Seconds horizon,
                        Seconds lost_on_uplinks, std::size_t& failures) {
  const QueueClock queue(problem, outcomes);
  GpuTime hours{.network = lost_on_uplinks / kHour};
  double busy = 0;
  double busy_with_queue = 0;
  for (JobIndex index = 0; index < outcomes.size(); ++index) {
    const Outcome& outcome = outcomes[index];
    if (outcome.fate != Fate::kRan) continue;
    const Request& way = problem.shape_of(index).ways[outcome.way];
    const auto gpu_hours = [&](Seconds time) { return way.total.gpus() * (time / kHour); };
    const JobRun run = run_of(problem, index, way, outcome.crossing);
    const Seconds useful = problem.jobs[index].runtime * way.time_scale * (1 - way.network_share);
    hours.useful += gpu_hours(useful);
    hours.network += gpu_hours(std::max(Seconds{}, run.solo - useful));
    hours.failures += gpu_hours(run.lost);
    failures += run.failures;
    busy += gpu_hours(outcome.end - outcome.start);
    busy_with_queue += gpu_hours(queue.until(outcome.end) - queue.until(outcome.start));
  }
  const double gpus = problem.capacity().gpus();
  const auto beyond_rounding = [&](double rest) { return rest > 1e-9 * gpus * (horizon / kHour) ? rest : 0; };
  hours.storage = beyond_rounding(busy - hours.useful - hours.network - hours.failures);
  hours.idle_with_queue = beyond_rounding(gpus * (queue.until(horizon) / kHour) - busy_with_queue);
  hours.idle = beyond_rounding(gpus * (horizon / kHour) - busy - hours.idle_with_queue);
  return hours;
}

Watts peak_busy_power(const Trial& trial, const Problem& problem, const std::vector<Outcome>& outcomes) {
  std::vector<std::pair<Seconds, Watts>> changes;
  changes.reserve(2 * outcomes.size());
  for (JobIndex index = 0; index < outcomes.size(); ++index) {
    const Outcome& outcome = outcomes[index];
    if (outcome.fate != Fate::kRan) continue;
    const Request& way = problem.shape_of(index).ways[outcome.way];
    const Watts power = power_per_busy_gpu(trial.cluster.groups[way.group], trial.catalog.rules) * way.total.gpus();
    changes.insert(changes.end(), {{outcome.start, power}, {outcome.end, Watts{} - power}});
  }
  std::ranges::sort(changes, [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : a.second < b.second;
  });
  Watts power;
  Watts peak;
  for (const auto& [time, change] : changes) peak = std::max(peak, power += change);
  return peak;
}

/// Delays each job that bursts until its account's dataset has been uploaded. A dataset stays in the cloud for a month.
/// Returns the cost of that storage and of the jobs' egress.
double move_burst_data(const Trial& trial, const Problem& problem, std::vector<Outcome>& outcomes) {
  constexpr Seconds kKept = kYear / 12;
  std::vector<JobIndex> jobs;
  for (JobIndex index = 0; index < outcomes.size(); ++index) {
    if (outcomes[index].fate == Fate::kBurst) jobs.push_back(index);
  }
  std::ranges::stable_sort(jobs, {}, [&](JobIndex index) { return outcomes[index].start; });
  const CloudMarket& market = trial.market;
  std::map<std::pair<Label, const JobClass*>, Seconds> arrivals;
  double cost = 0;
  for (const JobIndex index : jobs) {
    const Job& job = trial.demand.trace->jobs[problem.jobs[index].source];
    const JobKind& kind = trial.demand.kinds[trial.demand.kind_of_job[problem.jobs[index].source]];
    if (kind.gpus == 0) continue;
    Outcome& outcome = outcomes[index];
    const auto [arrival, first] = arrivals.try_emplace({job.account, kind.job_class});
    if (first || outcome.start > arrival->second + kKept) {
      arrival->second = outcome.start + kind.job_class->dataset_tb * 1000 * kGigabyte / trial.internet;
      cost += kind.job_class->dataset_tb * market.storage_per_tb_month.value();
    }
    outcome.start = outcome.end = std::max(outcome.start, arrival->second);
    cost += kind.gpus * (job.runtime / kHour) * market.egress_gb_per_gpu_hour / 1000 * market.egress_per_tb.value();
  }
  return cost;
}

/// Returns `used / capacity`, or 0 if services have taken all the capacity.
double share_of(double used, double capacity) { return capacity > 0 ? used / capacity : 0; }

}  // namespace

double capacity_in_recorded_gpu_hours(const Trial& trial, const Problem& problem) {
  const SharedStorage storage = platform_of(trial).storage;
  double gpus = 0;
  BytesPerSecond demand;
  auto node = problem.nodes.begin();
  for (std::uint32_t group = 0; group < trial.cluster.groups.size(); ++group) {
    double usable = 0;
    for (const auto end = node + trial.cluster.groups[group].spec.count; node != end; ++node)
      usable += node->gpus() * problem.config.availability;
    Seconds recorded;
    Seconds here;
    double bytes = 0;
    for (std::size_t index = 0; index < problem.shapes.size(); ++index) {
      const JobKind& kind = trial.demand.kinds[index];
      for (const Request& way : problem.shapes[index].ways) {
        if (way.group != group) continue;
        recorded += kind.gpus * kind.runtime;
        here += way.total.gpus() * way.time_scale * kind.runtime;
        bytes +=
            way.storage.weight * storage.streams[way.storage.stream].value() * way.time_scale * kind.runtime.value();
      }
    }
    if (here == Seconds{}) continue;

    gpus += usable * (recorded / here);
    demand += BytesPerSecond(usable * bytes / here.value());
  }
  return gpus * (kYear / kHour) / std::max(1.0, demand / storage.capacity);
}

Simulated summarise(const Trial& trial, const Problem& problem, std::vector<Outcome> outcomes,
                    Seconds lost_on_uplinks) {
  const Demand& demand = trial.demand;
  Simulated result;

  Seconds horizon = demand.span;
  for (const Outcome& outcome : outcomes) {
    if (outcome.fate == Fate::kRan) horizon = std::max(horizon, outcome.end);
  }
  constexpr std::size_t kSteps = 728;  // 14 to each week of a year
  Timeline timeline(Seconds{}, horizon, kSteps);
  Timeline queue = timeline;
  Timeline power = timeline;
  Seconds gpu_time;

  Seconds core_time;
  Seconds memory_time;
  Joules energy;
  for (JobIndex index = 0; index < outcomes.size(); ++index) {
    const Outcome& outcome = outcomes[index];
    const QueuedJob& job = problem.jobs[index];
    if (!outcome.completed()) continue;
    const double rent = demand.baselines[demand.kind_of_job[job.source]].rent_per_hour * (job.runtime / kHour);
    result.rent_for_trace += rent;
    if (outcome.start > job.ready) queue.add(job.ready, outcome.start, 1);
    if (outcome.fate == Fate::kBurst) {
      result.burst_rent_for_trace += rent;
      ++result.jobs_burst;
      continue;
    }
    const Request& way = problem.shape_of(index).ways[outcome.way];
    const Seconds elapsed = outcome.end - outcome.start;
    timeline.add(outcome.start, outcome.end, way.total.gpus());
    gpu_time += way.total.gpus() * elapsed;

    core_time += way.total.cores() * elapsed;
    memory_time += static_cast<double>(way.total.memory_mib) * elapsed;
    const Watts per_gpu = power_per_busy_gpu(trial.cluster.groups[way.group], trial.catalog.rules);
    energy += per_gpu * (way.total.gpus() * elapsed);
    power.add(outcome.start, outcome.end, way.total.gpus() * (per_gpu / kKilowatt));
  }

  const Resources capacity = problem.capacity();
  result.busy_gpu_hours = gpu_time / kHour;
  result.gpu_time = divide_gpu_time(problem, outcomes, horizon, lost_on_uplinks, result.node_failures);
  result.gpu_time.serving = (trial.cluster.gpus() - capacity.gpus()) * (horizon / kHour);
  result.utilization = std::min(1.0, share_of(gpu_time / horizon, capacity.gpus()));
  result.offered_load = share_of(gpu_time / demand.span, capacity.gpus());
  const double tightest = std::max({result.offered_load, share_of(core_time / demand.span, capacity.cores()),
                                    share_of(memory_time / demand.span, static_cast<double>(capacity.memory_mib))});
  const bool bursts_freely = problem.burst && !problem.burst->monthly_cap && problem.burst->permitted.empty();
  result.overloaded = !bursts_freely && tightest > problem.config.availability * (1 + 1e-9);
  result.excess_share = result.overloaded ? 1 - problem.config.availability / tightest : 0;
  result.peak_busy_it_kw = peak_busy_power(trial, problem, outcomes) / kKilowatt;
  result.busy_it_kw = energy / (kKilowatt * demand.span);
  result.capacity_reference_gpu_hours =
      capacity_in_recorded_gpu_hours(trial, problem) *
      (1 - share_of(result.gpu_time.failures + lost_on_uplinks / kHour, result.busy_gpu_hours));
  result.timeline_step_s = timeline.step().value();
  result.utilization_timeline = rounded(timeline.means(std::max(1.0, capacity.gpus())));
  result.queue_timeline = rounded(queue.means());
  result.busy_it_kw_timeline = rounded(power.means());
  result.burst_data_for_trace = move_burst_data(trial, problem, outcomes);
  add_waits(*demand.trace, problem, outcomes, result);
  return result;
}

}  // namespace rackcast
