#include "simcore/planning/simulation/queues.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <span>
#include <tuple>

#include "simcore/scheduling/caps.hpp"

namespace rackcast {
namespace {

/// Returns the longest that a job can wait for the scheduler to look at it.
Seconds scheduling_delay(const SchedulerConfig& config) {
  return config.timers.sched_interval + config.timers.bf_interval;
}

/// Marks the jobs that a limit of their account, user or QoS held back halfway through their wait. No hardware would
/// have let them start then.
std::vector<bool> held_by_limits(const QueuedReplay& replay) {
  const Problem& problem = replay.problem;
  std::vector<bool> is_held(problem.jobs.size());
  Caps caps(problem);
  if (caps.empty()) return is_held;
  enum class Event : std::uint8_t { kEnd, kStart, kMidWait };
  std::vector<std::tuple<Seconds, Event, JobIndex>> events;
  for (JobIndex job = 0; job < is_held.size(); ++job) {
    const Outcome& outcome = replay.outcomes[job];
    const Seconds wait = outcome.start - problem.jobs[job].ready;
    if (outcome.completed() && wait > scheduling_delay(problem.config) && !problem.shape_of(job).ways.empty())
      events.emplace_back(outcome.start - wait / 2, Event::kMidWait, job);
    if (outcome.fate == Fate::kRan && outcome.end > outcome.start)
      events.insert(events.end(), {{outcome.start, Event::kStart, job}, {outcome.end, Event::kEnd, job}});
  }
  boost::sort::pdqsort(events.begin(), events.end());
  for (const auto& [time, event, job] : events) {
    const Request& way = replay.way_of(job);
    if (event == Event::kEnd) caps.finish(job, way, time - replay.outcomes[job].start, time);
    if (event == Event::kStart) caps.start(job, way);
    if (event == Event::kMidWait) is_held[job] = problem.jobs[job].limit > caps.longest_allowed(job, way, time);
  }
  return is_held;
}

}  // namespace

void QueueClock::add(Seconds begin, Seconds end) {
  if (end <= begin) return;
  if (intervals_.empty() || begin > intervals_.back().end) intervals_.push_back({begin, end, until(begin)});
  intervals_.back().end = std::max(intervals_.back().end, end);
}

Seconds QueueClock::until(Seconds time) const {
  // An exponential search brackets the time, starting from the last answer.
  std::size_t low = begun_;
  std::size_t high = begun_;
  for (std::size_t step = 1; low > 0 && intervals_[low - 1].begin > time; step *= 2) low -= std::min(low, step);
  for (std::size_t step = 1; high < intervals_.size() && intervals_[high].begin <= time; step *= 2)
    high = std::min(intervals_.size(), high + step);
  const std::span bracket = std::span(intervals_).subspan(low, high - low);
  begun_ =
      low + static_cast<std::size_t>(std::ranges::upper_bound(bracket, time, {}, &Interval::begin) - bracket.begin());
  if (begun_ == 0) return {};
  const Interval& interval = intervals_[begun_ - 1];
  return interval.before + std::min(time, interval.end) - interval.begin;
}

std::array<Seconds, 3> ResourceTime::fill_times(const Resources& room) const {
  const auto fill = [](Seconds time, double amount) { return amount > 0 ? time / amount : Seconds{}; };
  return {fill(held[0], room.gpus()), fill(held[1], room.cores()), fill(held[2], static_cast<double>(room.memory_mib))};
}

QueuedReplay::QueuedReplay(const Problem& replayed, const std::vector<Outcome>& results)
    : problem(replayed), outcomes(results), queues(replayed.pools.size()) {
  const std::vector<bool> is_held = held_by_limits(*this);
  for (JobIndex job = 0; job < outcomes.size(); ++job) {
    if (!outcomes[job].completed()) continue;
    NodeQueue& queue = queues[problem.shape_of(job).blocks];
    queue.reach = problem.shape_of(job).blocks;
    queue.jobs.push_back(job);
    const Seconds ready = problem.jobs[job].ready;
    if (is_held[job] || outcomes[job].start - ready <= scheduling_delay(problem.config)) continue;
    queue.blocked.push_back(job);
    queue.clock.add(ready, outcomes[job].start);
  }
  std::erase_if(queues, [](const NodeQueue& queue) { return queue.jobs.empty(); });
  for (NodeQueue& queue : queues) {
    for (std::size_t node = 0; node < problem.nodes.size(); ++node) {
      if (problem.pools[queue.reach].has(node)) queue.room += problem.nodes[node];
    }
  }
}

}  // namespace rackcast
