#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/backtest/replay_problem.hpp"
#include "workloads/calendar.hpp"

namespace rackcast {
namespace {

using Schedules = std::vector<std::vector<Outcome>>;

/// One job in the log and in one replay, on the trace's clock.
struct Pair {
  std::size_t source = 0;
  double size = 0;
  Seconds submit, runtime, start, observed_start;
};

class Backtester {
 public:
  Backtester(const Trace& trace, const ReplayProblem& posed, Simulator& simulator)
      : trace_(trace), posed_(posed), simulator_(simulator), half_(trace.jobs.size() / 2) {}

  void tabulate(const Schedules& schedules, Backtest& result) const {
    const std::vector<Period> months = months_of(trace_);
    const Period whole{"all", trace_.jobs.front().submit,
                       std::max(trace_.jobs.back().submit, trace_.jobs.front().submit + kSecond)};
    std::vector<BacktestRow> by_month(months.size());
    std::map<int, BacktestRow> by_size;
    const auto month_at = [&](Seconds time) {
      return static_cast<std::size_t>(std::ranges::upper_bound(months, time, {}, &Period::end) - months.begin());
    };
    for_each_pair(posed_.problem, schedules, [&](const Pair& job) {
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
      const double machines = static_cast<double>(schedules.size()) * posed_.result.capacity;
      return BacktestRow{name,
                         row.jobs / schedules.size(),
                         row.wait_s / samples,
                         row.observed_wait_s / samples,
                         row.utilization / machines,
                         row.observed_utilization / machines};
    };
    result.overall = finished(result.overall, whole.name);
    for (const auto& [band, row] : by_size) result.by_size.push_back(finished(row, size_band_name(band)));
    for (std::size_t m = 0; m < months.size(); ++m) result.by_month.push_back(finished(by_month[m], months[m].name));
  }

  /// Lowers the availability until the first half's replay waits as long as its log, but no further than the idle time
  /// that the log shows allows. Waits count only up to the log's 99th percentile, since one job held for months would
  /// outweigh all the rest. The fit never sees the second half.
  [[nodiscard]] std::optional<AvailabilityFit> fit(const Schedules& unfitted, const Progress& progress) const {
    constexpr std::size_t kFewestJobs = 50;
    constexpr double kLowest = 0.5;
    constexpr double kRounds = 8;
    if (half_ < kFewestJobs || posed_.problem.config.availability < 1) return std::nullopt;
    AvailabilityFit fit{.unexplained_idle_share = unexplained_idle_share()};
    Problem first_half = posed_.problem;
    std::erase_if(first_half.jobs, [&](const QueuedJob& job) { return job.source >= half_; });
    std::vector<double> recorded;
    recorded.reserve(half_);
    for (std::size_t index = 0; index < half_; ++index)
      recorded.push_back(trace_.jobs[index].wait.value_or(Seconds{}).value());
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
    if (best_percent == 100) return std::nullopt;

    Problem all = posed_.problem;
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
  void for_each_pair(const Problem& problem, const Schedules& schedules, Visit visit) const {
    for (const auto& outcomes : schedules) {
      for (JobIndex index = 0; index < outcomes.size(); ++index) {
        const JobIndex source = problem.jobs[index].source;
        const Job& job = trace_.jobs[source];
        if (!outcomes[index].completed() || !job.wait) continue;
        visit(Pair{source, posed_.sizes[source], job.submit, job.runtime,
                   trace_.jobs.front().submit + outcomes[index].start, job.submit + *job.wait});
      }
    }
  }

  static void add_wait(const Pair& job, BacktestRow& row) {
    ++row.jobs;
    row.wait_s += (job.start - job.submit).value();
    row.observed_wait_s += (job.observed_start - job.submit).value();
  }

  static void add_use(const Pair& job, Seconds begin, Seconds end, BacktestRow& row) {
    const auto share = [&](Seconds start) {
      const Seconds overlap = std::min(end, start + job.runtime) - std::max(begin, start);
      return overlap > Seconds{} ? job.size * (overlap / (end - begin)) : 0;
    };
    row.utilization += share(job.start);
    row.observed_utilization += share(job.observed_start);
  }

  [[nodiscard]] Schedules run(const Problem& problem, const Progress& progress) const {
    return run_replays(problem, posed_.result.repeats, simulator_, progress);
  }

  [[nodiscard]] BacktestRow mean_waits(const Problem& problem, const Schedules& schedules, std::size_t from,
                                       std::size_t to, Seconds longest = kNever) const {
    BacktestRow row;
    for_each_pair(problem, schedules, [&](Pair job) {
      job.start = std::min(job.start, job.submit + longest);
      job.observed_start = std::min(job.observed_start, job.submit + longest);
      if (job.source >= from && job.source < to) add_wait(job, row);
    });
    const auto samples = static_cast<double>(std::max<std::size_t>(1, row.jobs));
    return {.wait_s = row.wait_s / samples, .observed_wait_s = row.observed_wait_s / samples};
  }

  /// Over the times in the first half at which jobs had been waiting for ten minutes, the share of the machine that
  /// stood idle although one of them would have fitted in it. Drains, outages and limits show up here; so do nodes held
  /// for a large job, which is why this only bounds the fit.
  [[nodiscard]] double unexplained_idle_share() const {
    constexpr Seconds kPatience = 10 * kMinute;
    struct Change {
      Seconds time;
      double busy = 0;
      double waiting = 0;  // the size of a job that begins to wait, or less the size of one that stops
    };
    const Seconds begin = trace_.jobs.front().submit;
    const Seconds end = trace_.jobs[half_].submit;
    std::vector<Change> changes;
    for (std::size_t index = 0; index < half_; ++index) {
      const Job& job = trace_.jobs[index];
      const double size = posed_.sizes[index];
      if (!job.wait || size == 0) continue;
      const Seconds start = job.submit + *job.wait;
      const bool waited = start > job.eligible + kPatience;
      if (waited) changes.push_back({job.eligible + kPatience, 0, size});
      changes.push_back({start, size, waited ? -size : 0});
      changes.push_back({start + job.runtime, -size, 0});
    }
    std::ranges::stable_sort(changes, {}, &Change::time);
    std::multiset<double> waiting;
    double idle = posed_.result.capacity;
    Seconds lost;
    Seconds pressed;
    Seconds last = begin;
    for (const Change& change : changes) {
      const Seconds time = std::min(change.time, end);
      if (!waiting.empty()) pressed += time - last;
      if (!waiting.empty() && *waiting.begin() <= idle) lost += idle * (time - last);
      last = time;
      idle -= change.busy;
      if (change.waiting > 0) waiting.insert(change.waiting);
      if (change.waiting < 0) waiting.erase(waiting.find(-change.waiting));
    }
    return pressed > Seconds{} ? lost / pressed / posed_.result.capacity : 0;
  }

  const Trace& trace_;
  const ReplayProblem& posed_;
  Simulator& simulator_;
  std::size_t half_;
};

std::string against(double wait, double observed) {
  std::string figures = fmt::format("{} against the recorded {}", in_words(Seconds(wait)), in_words(Seconds(observed)));
  if (observed < 1 || std::abs(wait / observed - 1) < 0.005) return figures;
  return fmt::format("{}, {} too {}", figures, percent(std::abs(wait / observed - 1)),
                     wait < observed ? "short" : "long");
}

void judge(Backtest& result) {
  const double wait = result.overall.wait_s;
  const double observed = result.overall.observed_wait_s;
  // Five seconds either way decide nothing, however short the waits are.
  const double factor =
      std::abs(wait - observed) < 5 ? 1 : std::max(wait, observed) / std::max(1e-9, std::min(wait, observed));
  const char* advice = nullptr;
  if (factor <= 1.25) {
    result.grade = "close";
    advice = "That is close, so forecast waits for this workload can be taken as they stand.";
  } else if (factor <= 2) {
    result.grade = "rough";
    advice = "That is rough: use forecast waits to rank designs, and expect them to be off by about as much.";
  } else {
    result.grade = "far";
    advice = wait < observed
                 ? "That is far off. The log is missing something, such as drains, reservations or limits, so do not "
                   "quote forecast waits."
                 : "That is far off. Check that the machine is described in full, and do not quote forecast waits.";
  }
  result.verdict = {fmt::format("The replay gives a mean wait of {}.", against(wait, observed)), advice};
  if (const auto& fit = result.fit) {
    const bool helps = std::abs(fit->second_half_wait_s - fit->second_half_observed_wait_s) <
                       std::abs(fit->second_half_unfitted_wait_s - fit->second_half_observed_wait_s);
    result.verdict.push_back(fmt::format(
        "The first half of the log fits best at {} availability. On the second half that gives {}; without it, {}. {}",
        percent(fit->availability), against(fit->second_half_wait_s, fit->second_half_observed_wait_s),
        in_words(Seconds(fit->second_half_unfitted_wait_s)),
        helps ? fmt::format("To forecast with it, set the plan's scheduler.availability to {}.", fit->availability)
              : "So it does not carry over, and a forecast is no better for it."));
  }
}

}  // namespace

Backtest backtest(const Trace& trace, const ReplayProblem& posed, const Schedules& schedules, Simulator& simulator,
                  const Progress& progress) {
  const Backtester tester(trace, posed, simulator);
  Backtest result;
  tester.tabulate(schedules, result);
  if (result.overall.jobs == 0) {
    throw InputError(trace.name,
                     "no job that ran in the replay has a recorded start, so there is nothing to test against. "
                     "Export the log with start times, and check the machine's size.");
  }
  result.fit = tester.fit(schedules, progress);
  judge(result);
  return result;
}

}  // namespace rackcast
