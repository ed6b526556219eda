// A log shows an outage only as nodes that stood idle although jobs waited. Limits on users and nodes that are held for
// a large job look the same, which is why the user must confirm what is found here.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "simcore/planning/backtest/replay_problem.hpp"
#include "workloads/calendar.hpp"

namespace rackcast {
namespace {

/// The recorded state of the cluster from one change to the next.
struct Stretch {
  Seconds begin, end;
  double busy = 0;
  std::size_t waiting = 0;
  double smallest_waiting = 0;
};

std::vector<Stretch> recorded_stretches(const Trace& trace, const std::vector<float>& sizes) {
  struct Change {
    Seconds time;
    double busy = 0;
    double waiting = 0;  // the size of a job that starts waiting, or minus the size of one that stops
  };
  std::vector<Change> changes;
  for (std::size_t index = 0; index < trace.jobs.size(); ++index) {
    const Job& job = trace.jobs[index];
    const double size = sizes[index];
    if (!job.wait || size == 0) continue;
    const Seconds start = job.submit + *job.wait;
    const bool waited = start > job.eligible;
    if (waited) changes.push_back({job.eligible, 0, size});
    changes.insert(changes.end(), {{start, size, waited ? -size : 0}, {start + job.runtime, -size, 0}});
  }
  std::ranges::stable_sort(changes, {}, &Change::time);
  std::vector<Stretch> stretches;
  std::multiset<double> waiting;
  double busy = 0;
  for (std::size_t at = 0; at + 1 < changes.size(); ++at) {
    busy += changes[at].busy;
    if (changes[at].waiting > 0) waiting.insert(changes[at].waiting);
    if (changes[at].waiting < 0) waiting.erase(waiting.find(-changes[at].waiting));
    if (changes[at + 1].time > changes[at].time)
      stretches.push_back(
          {changes[at].time, changes[at + 1].time, busy, waiting.size(), waiting.empty() ? 0 : *waiting.begin()});
  }
  return stretches;
}

class OutageDetector {
 public:
  OutageDetector(const Trace& trace, const ReplayProblem& replay)
      : trace_(trace),
        sizes_(replay.sizes),
        capacity_(replay.result.capacity),
        stretches_(recorded_stretches(trace, replay.sizes)) {}

  std::vector<OutageSpec> detect() && {
    if (stretches_.empty()) return {};
    find_full_stops();
    find_missing_nodes();
    std::ranges::stable_sort(found_, {}, [](const auto& entry) { return entry.first; });
    std::vector<OutageSpec> outages(found_.size());
    std::ranges::transform(found_, outages.begin(), [](const auto& entry) { return entry.second; });
    return outages;
  }

 private:
  void add(Seconds begin, Seconds end, double share, OutageKind kind) {
    const std::string start = trace_.origin ? iso_time(TimeZone(trace_.time_zone).to_wall_clock(*trace_.origin + begin))
                                            : fmt::format("{:.0f}", begin.value());
    const double steps = end - begin < kHour ? 1000 : 100;
    found_.emplace_back(begin, OutageSpec{start, std::round((end - begin) / kHour * steps) / steps,
                                          std::round(100 * share) / 100, kind});
  }

  /// Finds the times in which next to nothing ran, and at whose end several jobs were waiting.
  void find_full_stops() {
    constexpr double kNextToNothing = 0.02;
    constexpr std::size_t kFewestWaiting = 3;
    const Seconds shortest = std::min(kHour, trace_.span() / 50);
    const auto is_idle = [&](const Stretch& stretch) { return stretch.busy <= kNextToNothing * capacity_; };
    for (auto first = stretches_.begin();
         (first = std::find_if(first, stretches_.end(), is_idle)) != stretches_.end();) {
      const auto after = std::find_if_not(first, stretches_.end(), is_idle);
      const Stretch& last = *std::prev(after);
      const auto queued = std::find_if(first, after, [](const Stretch& stretch) { return stretch.waiting > 0; });
      if (last.waiting >= kFewestWaiting && last.end - queued->begin >= shortest)
        add_full_stop(queued->begin, last.end);
      first = after;
    }
  }

  /// Maintenance is announced, so the time limits of the jobs before it end by its start.
  void add_full_stop(Seconds begin, Seconds end) {
    constexpr double kFewExceptions = 0.05;
    double beyond = 0;
    bool any_limit = false;
    Seconds last_deadline = begin;
    for (std::size_t index = 0; index < trace_.jobs.size() && trace_.jobs[index].submit < begin; ++index) {
      const Job& job = trace_.jobs[index];
      if (!job.wait || !job.time_limit || job.submit + *job.wait >= begin) continue;
      any_limit = true;
      const Seconds deadline = job.submit + *job.wait + *job.time_limit;
      if (deadline >= end) beyond += sizes_[index];
      if (deadline < end) last_deadline = std::max(last_deadline, deadline);
    }
    const bool was_announced = any_limit && beyond <= kFewExceptions * capacity_;
    add(was_announced ? last_deadline : begin, end, 1,
        was_announced ? OutageKind::kMaintenance : OutageKind::kUnplanned);
  }

  /// Finds the runs of weeks in which the most that was ever in use stayed well below the machine's size, although for
  /// much of the time a job waited that would have fitted the rest.
  void find_missing_nodes() {
    constexpr double kLeastMissing = 0.1;
    constexpr double kMuchOfTheTime = 0.5;
    constexpr std::size_t kFewestDays = 7;
    const Seconds origin = trace_.jobs.front().submit;
    const auto days = static_cast<std::size_t>(trace_.span() / kDay) + 1;
    std::vector<double> peak(days);
    std::vector<Seconds> starved(days);
    for (const Stretch& stretch : stretches_) {
      for (auto day = static_cast<std::size_t>(std::max(0.0, (stretch.begin - origin) / kDay));
           day < days && origin + static_cast<double>(day) * kDay < stretch.end; ++day) {
        const Seconds morning = origin + static_cast<double>(day) * kDay;
        peak[day] = std::max(peak[day], stretch.busy);
        if (stretch.waiting > 0 && stretch.smallest_waiting <= capacity_ - stretch.busy)
          starved[day] += std::min(stretch.end, morning + kDay) - std::max(stretch.begin, morning);
      }
    }
    for (std::size_t first = 0, end = 0; first < days; first = std::max(end, first + 1)) {
      double most = 0;
      Seconds waited;
      for (end = first; end < days && peak[end] <= (1 - kLeastMissing) * capacity_; ++end) {
        most = std::max(most, peak[end]);
        waited += starved[end];
      }
      if (end - first < kFewestDays || waited < kMuchOfTheTime * static_cast<double>(end - first) * kDay || most == 0)
        continue;
      // Nodes that are missing from the start of the log, or up to its end, had not arrived or were taken away.
      add(origin + static_cast<double>(first) * kDay, origin + static_cast<double>(end) * kDay, 1 - most / capacity_,
          first == 0 || end == days ? OutageKind::kNotInstalled : OutageKind::kUnplanned);
    }
  }

  const Trace& trace_;
  const std::vector<float>& sizes_;
  double capacity_;
  std::vector<Stretch> stretches_;
  std::vector<std::pair<Seconds, OutageSpec>> found_;
};

}  // namespace

std::vector<OutageSpec> detect_outages(const Trace& trace, const ReplayProblem& replay) {
  return OutageDetector(trace, replay).detect();
}

}  // namespace rackcast
