#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "hardware_db/support/input_error.hpp"
#include "simcore/planning/backtest/grade.hpp"
#include "simcore/planning/backtest/replay_codes.hpp"
#include "simcore/planning/backtest/replay_problem.hpp"
#include "workloads/calendar.hpp"

namespace rackcast {
namespace {

using Schedules = std::vector<std::vector<Outcome>>;

/// The recorded and replayed start of one job, on the trace's clock.
struct ReplayedJob {
  std::size_t source = 0;
  double size = 0;
  Seconds submit, runtime, start, observed_start;
  Seconds eligible, observed_eligible;
};

Problem with_first_jobs(const Problem& whole, std::size_t count) {
  Problem part = whole;
  part.jobs.clear();
  part.arrays.clear();
  std::vector<std::uint32_t> moved_to(whole.jobs.size(), kNoJob);
  for (JobIndex job = 0; job < whole.jobs.size(); ++job) {
    if (whole.jobs[job].source >= count) continue;
    moved_to[job] = static_cast<std::uint32_t>(part.jobs.size());
    part.jobs.push_back(whole.jobs[job]);
    if (!whole.arrays.empty()) part.arrays.push_back(whole.arrays[job]);
  }
  part.dependencies = renumbered(whole.dependencies, moved_to);
  return part;
}

class Backtester {
 public:
  Backtester(const Trace& trace, const ReplayProblem& replay)
      : trace_(trace), replay_(replay), half_(trace.jobs.size() / 2) {}

  void tabulate(const Schedules& schedules, Backtest& result) const {
    const std::vector<Period> months = months_of(trace_);
    const Period whole{"all", trace_.jobs.front().submit,
                       std::max(trace_.jobs.back().submit, trace_.jobs.front().submit + kSecond)};
    std::vector<BacktestRow> by_month(months.size());
    std::map<int, BacktestRow> by_size;
    const auto month_at = [&](Seconds time) {
      return static_cast<std::size_t>(std::ranges::upper_bound(months, time, {}, &Period::end) - months.begin());
    };
    for_each_job(replay_.problem, schedules, [&](const ReplayedJob& job) {
      for (BacktestRow* row : {&result.overall, &by_size[size_band(job.size)]}) {
        add_wait(job, *row);
        add_use(job, whole.begin, whole.end, *row);
      }
      add_wait(job, by_month[month_at(job.submit)]);
      const std::size_t last =
          std::min(months.size() - 1, month_at(std::max(job.start, job.observed_start) + job.runtime));
      for (std::size_t m = month_at(job.submit); m <= last; ++m)
        add_use(job, months[m].begin, std::min(months[m].end, whole.end), by_month[m]);
    });
    const auto finished = [&](const BacktestRow& row, const std::string& name) {
      const auto samples = static_cast<double>(std::max<std::size_t>(1, row.jobs));
      const double machines = static_cast<double>(schedules.size()) * replay_.result.capacity;
      return BacktestRow{name,
                         row.jobs / schedules.size(),
                         row.wait_s / samples,
                         row.observed_wait_s / samples,
                         row.utilization / machines,
                         row.observed_utilization / machines,
                         row.held_s / samples,
                         row.observed_held_s / samples};
    };
    result.overall = finished(result.overall, whole.name);
    for (const auto& [band, row] : by_size) result.by_size.push_back(finished(row, size_band_name(band)));
    for (std::size_t m = 0; m < months.size(); ++m) result.by_month.push_back(finished(by_month[m], months[m].name));
  }

  /// Lowers the availability until the replayed waits of the first half match the recorded ones, but by no more than
  /// the recorded idle time can explain. Waits are capped at the recorded 99th percentile, because one job held for
  /// months would outweigh all the others. The fit never sees the second half.
  [[nodiscard]] std::optional<AvailabilityFit> fit(const Schedules& unfitted, Simulator& simulator,
                                                   const Progress& progress) const {
    const auto run = [&](const Problem& problem, const Progress& part) {
      return run_replays(problem, replay_.result.repeats, simulator, part);
    };
    constexpr std::size_t kFewestJobs = 50;
    constexpr double kLowest = 0.5;
    constexpr double kRounds = 8;
    if (half_ < kFewestJobs || replay_.problem.config.availability < 1) return std::nullopt;
    AvailabilityFit fit{.unexplained_idle_share = unexplained_idle_share()};
    Problem first_half = with_first_jobs(replay_.problem, half_);
    std::vector<double> recorded;
    recorded.reserve(half_);
    for (const Job& job : std::span(trace_.jobs).first(half_))
      recorded.push_back(std::max(0.0, (job.wait.value_or(Seconds{}) - (job.eligible - job.submit)).value()));
    const Seconds longest(quantile(recorded, 0.99));
    double round = 0;
    const auto waits_at = [&](int percent) {
      first_half.config.availability = percent / 100.0;
      const double done = std::min(round++, kRounds - 1) / (kRounds + 2);
      return mean_waits(first_half, run(first_half, stage(progress, done, done + 1 / (kRounds + 2))), 0, half_,
                        longest);
    };

    int high = 100;
    BacktestRow best = waits_at(high);
    if (best.wait_s >= 0.9 * best.observed_wait_s) return std::nullopt;
    int best_percent = high;
    for (int low = static_cast<int>(std::ceil(100 * std::max(kLowest, 1 - fit.unexplained_idle_share))); low < high;) {
      const int middle = (low + high) / 2;
      const BacktestRow tried = waits_at(middle);
      if (std::abs(tried.wait_s - tried.observed_wait_s) < std::abs(best.wait_s - best.observed_wait_s))
        best = tried, best_percent = middle;
      tried.wait_s > tried.observed_wait_s ? low = middle + 1 : high = middle;
    }
    // An availability that explains less than half of the waits is not their cause.
    if (best_percent == 100 || best.wait_s < best.observed_wait_s / 2) return std::nullopt;

    Problem all = replay_.problem;
    fit.availability = all.config.availability = best_percent / 100.0;
    const BacktestRow second =
        mean_waits(all, run(all, stage(progress, kRounds / (kRounds + 2), 1)), half_, trace_.jobs.size());
    fit.first_half_wait_s = best.wait_s;
    fit.first_half_observed_wait_s = best.observed_wait_s;
    fit.second_half_wait_s = second.wait_s;
    fit.second_half_observed_wait_s = second.observed_wait_s;
    fit.second_half_unfitted_wait_s = mean_waits(all, unfitted, half_, trace_.jobs.size()).wait_s;
    return fit;
  }

 private:
  template <typename Visit>
  void for_each_job(const Problem& problem, const Schedules& schedules, Visit visit) const {
    for (const auto& outcomes : schedules) {
      for (JobIndex index = 0; index < outcomes.size(); ++index) {
        const JobIndex source = problem.jobs[index].source;
        const Job& job = trace_.jobs[source];
        if (!outcomes[index].completed() || !job.wait) continue;
        visit(ReplayedJob{source, replay_.sizes[source], job.submit, job.runtime,
                          trace_.jobs.front().submit + outcomes[index].start, job.submit + *job.wait,
                          trace_.jobs.front().submit + problem.jobs[index].ready + outcomes[index].held,
                          std::min(job.eligible, job.submit + *job.wait)});
      }
    }
  }

  static void add_wait(const ReplayedJob& job, BacktestRow& row) {
    ++row.jobs;
    row.wait_s += (job.start - job.submit).value();
    row.observed_wait_s += (job.observed_start - job.submit).value();
    row.held_s += (job.eligible - job.submit).value();
    row.observed_held_s += (job.observed_eligible - job.submit).value();
  }

  static void add_use(const ReplayedJob& job, Seconds begin, Seconds end, BacktestRow& row) {
    const auto share = [&](Seconds start) {
      const Seconds overlap = std::min(end, start + job.runtime) - std::max(begin, start);
      return overlap > Seconds{} ? job.size * (overlap / (end - begin)) : 0;
    };
    row.utilization += share(job.start);
    row.observed_utilization += share(job.observed_start);
  }

  /// Returns the mean waits from eligibility of the jobs in a range of the trace.
  [[nodiscard]] BacktestRow mean_waits(const Problem& problem, const Schedules& schedules, std::size_t from,
                                       std::size_t to, Seconds longest = kNever) const {
    BacktestRow row;
    for_each_job(problem, schedules, [&](ReplayedJob job) {
      job.start = std::min(job.start, job.eligible + longest);
      job.observed_start = std::min(job.observed_start, job.observed_eligible + longest);
      if (job.source >= from && job.source < to) add_wait(job, row);
    });
    const auto samples = static_cast<double>(std::max<std::size_t>(1, row.jobs));
    return {.wait_s = row.eligible_wait_s() / samples, .observed_wait_s = row.observed_eligible_wait_s() / samples};
  }

  /// Returns the share of the machine that was idle although a job that had waited ten minutes would have fitted, over
  /// the times in the first half when such jobs existed. Drains, outages and limits cause this. So do nodes reserved
  /// for a large job, which is why the share only bounds the fit.
  [[nodiscard]] double unexplained_idle_share() const {
    constexpr Seconds kGracePeriod = 10 * kMinute;
    struct Change {
      Seconds time;
      double busy = 0;
      double waiting = 0;  // the size of a job that starts waiting, or minus the size of one that stops
    };
    const Seconds begin = trace_.jobs.front().submit;
    const Seconds end = trace_.jobs[half_].submit;
    std::vector<Change> changes;
    for (std::size_t index = 0; index < half_; ++index) {
      const Job& job = trace_.jobs[index];
      const double size = replay_.sizes[index];
      if (!job.wait || size == 0) continue;
      const Seconds start = job.submit + *job.wait;
      const bool waited = start > job.eligible + kGracePeriod;
      if (waited) changes.push_back({job.eligible + kGracePeriod, 0, size});
      changes.push_back({start, size, waited ? -size : 0});
      changes.push_back({start + job.runtime, -size, 0});
    }
    std::ranges::stable_sort(changes, {}, &Change::time);
    std::multiset<double> waiting;
    double idle = replay_.result.capacity;
    Seconds lost;
    Seconds time_with_queue;
    Seconds last = begin;
    for (const Change& change : changes) {
      const Seconds time = std::min(change.time, end);
      if (!waiting.empty()) time_with_queue += time - last;
      if (!waiting.empty() && *waiting.begin() <= idle) lost += idle * (time - last);
      last = time;
      idle -= change.busy;
      if (change.waiting > 0) waiting.insert(change.waiting);
      if (change.waiting < 0) waiting.erase(waiting.find(-change.waiting));
    }
    return time_with_queue > Seconds{} ? lost / time_with_queue / replay_.result.capacity : 0;
  }

  const Trace& trace_;
  const ReplayProblem& replay_;
  std::size_t half_;
};

void judge_fit(Backtest& result) {
  if (const auto& fit = result.fit) {
    const bool helps = std::abs(fit->second_half_wait_s - fit->second_half_observed_wait_s) <
                       std::abs(fit->second_half_unfitted_wait_s - fit->second_half_observed_wait_s);
    result.findings.push_back({helps ? code::replay::kFitGeneralises : code::replay::kFitDoesNotGeneralise,
                               Severity::kNote,
                               "scheduler.availability",
                               {{"availability", fit->availability}}});
  }
}

}  // namespace

Backtest tabulate_backtest(const Trace& trace, const ReplayProblem& replay, const Schedules& schedules) {
  Backtest result;
  Backtester(trace, replay).tabulate(schedules, result);
  grade_backtest(result);
  return result;
}

Backtest run_backtest(const Trace& trace, const ReplayProblem& replay, const Schedules& schedules, Simulator& simulator,
                      const Progress& progress) {
  Backtest result = tabulate_backtest(trace, replay, schedules);
  if (result.overall.jobs == 0) {
    throw InputError(trace.name,
                     "no job that ran in the replay has a recorded start, so there is nothing to test against. "
                     "Export the log with start times, and check the machine's size.");
  }
  result.fit = Backtester(trace, replay).fit(schedules, simulator, progress);
  judge_fit(result);
  return result;
}

}  // namespace rackcast
