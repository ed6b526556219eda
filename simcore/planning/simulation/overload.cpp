// A trace stands for a period that repeats. The work that is left when the period ends would be done in the next one,
// as far as that has room to spare. What does not fit there is excess, and a queue that has any is overloaded.
#include "simcore/planning/simulation/queues.hpp"
#include "simcore/planning/site/site_conditions.hpp"
#include "simcore/scheduling/job_run.hpp"
#include "workloads/calendar.hpp"

namespace rackcast {
namespace {

// A backlog below these shares of a queue's work is noise: from the ends of the trace, and from a queue that is long
// but stable.
constexpr double kLoadTolerance = 0.001;
constexpr double kGrowthTolerance = 0.01;

Seconds time_after(Seconds moment, Seconds begin, Seconds end) {
  return std::max(Seconds{}, end - std::max(begin, moment));
}

/// Returns the share of a run that comes after `moment`.
double share_after(Seconds moment, Seconds begin, Seconds length) {
  if (begin > moment) return 1;
  return length > Seconds{} ? time_after(moment, begin, begin + length) / length : 0;
}

/// The work of one queue.
struct QueueWork {
  double all = 0;
  double late = 0;          ///< done after the span
  double late_local = 0;    ///< the part of `late` that did not burst
  double delayed = 0;       ///< the part of `late` that is late because it waited, for nodes or for the storage
  Seconds weighted_length;  ///< the sum of its jobs' run times, each multiplied by the job's work
  bool uses_storage = false;
};

/// For how long a queue needs its nodes, if all its work were moved together.
struct NodeTime {
  Seconds for_load;    ///< if its jobs left no gaps
  Seconds with_gaps;   ///< with the gaps that they left while they queued
  Seconds after_span;  ///< the part of `with_gaps` that the replay spent after the span
  Seconds overhang;    ///< the most that a single job adds by running beyond the span
};

class OverloadJudge {
 public:
  OverloadJudge(const QueuedReplay& replay, const SharedStorage& storage, Seconds span)
      : replay_(replay), problem_(replay.problem), storage_(storage), span_(span) {
    if (problem_.burst && std::ranges::count(replay.outcomes, Fate::kBurst, &Outcome::fate) > 0)
      standing_wait_ = problem_.burst->after;
  }

  [[nodiscard]] Overload judge() const {
    Overload overload;
    double excess = 0;
    for (const NodeQueue& queue : replay_.queues) {
      const QueueWork work = work_of(queue);
      if (work.delayed <= kLoadTolerance * work.all) continue;
      const NodeTime time = node_time(queue, work.uses_storage);
      const auto beyond_span = [&](Seconds needed) {
        return needed > span_ ? std::min(work.all, work.late * ((needed - span_) / time.after_span)) : 0;
      };
      const double from_load = std::min(work.delayed, beyond_span(time.for_load - time.overhang));
      const double from_gaps = std::min(lasting_backlog(queue), beyond_span(time.with_gaps - time.overhang));
      // A stable queue on busy nodes holds about the work that arrives during one job's run time.
      const double stable = std::max(kGrowthTolerance * work.all, work.weighted_length / span_);
      const double certain = std::max(from_load - kLoadTolerance * work.all, from_gaps - stable);
      if (certain <= 0) continue;
      overload.is_overloaded = true;
      // The excess is phased in, so that the cost has no step at the threshold.
      excess += std::min(2 * certain, beyond_span(time.with_gaps)) * (work.late_local / work.late);
    }
    if (excess == 0) return overload;
    double local = 0;
    for (JobIndex job = 0; job < replay_.outcomes.size(); ++job) local += ran(job) ? replay_.work_of(job) : 0;
    overload.excess_share = std::min(1.0, excess / local);
    return overload;
  }

 private:
  [[nodiscard]] bool ran(JobIndex job) const { return replay_.outcomes[job].fate == Fate::kRan; }
  [[nodiscard]] Seconds start_of(JobIndex job) const { return replay_.outcomes[job].start; }
  [[nodiscard]] Seconds due_start(JobIndex job) const { return problem_.jobs[job].ready + standing_wait_; }
  [[nodiscard]] Seconds length_of(JobIndex job) const { return replay_.release_of(job) - start_of(job); }
  [[nodiscard]] JobRun run_alone(JobIndex job) const {
    return run_of(problem_, job, replay_.way_of(job), replay_.outcomes[job].crossing);
  }

  [[nodiscard]] QueueWork work_of(const NodeQueue& queue) const {
    QueueWork sum;
    for (const JobIndex job : queue.jobs) {
      const double work = replay_.work_of(job);
      sum.all += work;
      sum.weighted_length += work * std::min(length_of(job), span_);
      if (replay_.release_of(job) <= span_) continue;
      const double late = share_after(span_, start_of(job), length_of(job));
      const JobRun alone = ran(job) ? run_alone(job) : JobRun{};
      const Seconds own_length = (alone.solo + alone.lost) / problem_.config.availability;
      sum.late += work * late;
      sum.late_local += ran(job) ? work * late : 0;
      sum.delayed += work * share_after(std::max(span_, due_start(job) + own_length), start_of(job), length_of(job));
      sum.uses_storage = sum.uses_storage || (ran(job) && replay_.way_of(job).storage.weight > 0);
    }
    return sum;
  }

  /// Returns the least work that was blocked in the last quarter of the span. A stable queue empties now and then.
  [[nodiscard]] double lasting_backlog(const NodeQueue& queue) const {
    constexpr std::size_t kSteps = 64;
    Timeline backlog(0.75 * span_, span_, kSteps);
    for (const JobIndex job : queue.blocked)
      backlog.add(std::min(due_start(job), start_of(job)), start_of(job), replay_.work_of(job));
    return std::ranges::min(backlog.means());
  }

  /// Returns the longest stretch in which the oldest blocked job stayed the same, as far as one running job can explain
  /// it. A wide job that waits for one long job leaves nodes idle without showing that they are too few.
  [[nodiscard]] std::pair<Seconds, Seconds> longest_stall(const NodeQueue& queue) const {
    Seconds begin;
    Seconds end;
    Seconds last_start;
    for (const JobIndex job : queue.blocked) {
      const Seconds oldest_since = std::max(last_start, problem_.jobs[job].ready);
      if (start_of(job) - oldest_since > end - begin) std::tie(begin, end) = std::pair(oldest_since, start_of(job));
      last_start = std::max(last_start, start_of(job));
    }
    Seconds explained;
    for (JobIndex job = 0; job < replay_.outcomes.size(); ++job) {
      if (ran(job))
        explained = std::max(explained, std::min(end, replay_.release_of(job)) - std::max(begin, start_of(job)));
    }
    return {end - explained, end};
  }

  /// Lists the queues whose jobs can run nowhere but on the nodes of `queue`. Other jobs could make way.
  [[nodiscard]] std::vector<const NodeQueue*> confined_to(const NodeQueue& queue) const {
    std::vector<const NodeQueue*> confined;
    for (const NodeQueue& other : replay_.queues) {
      NodeSet outside = problem_.pools[other.reach];
      outside.remove(problem_.pools[queue.reach]);
      if (outside.empty()) confined.push_back(&other);
    }
    return confined;
  }

  /// Time in which the queue's jobs are blocked counts in full, and other time by the share of the nodes that is used.
  [[nodiscard]] NodeTime node_time(const NodeQueue& queue, bool uses_storage) const {
    const auto [stall_begin, stall_end] = longest_stall(queue);
    const auto full_between = [&queue, from = stall_begin, to = stall_end](Seconds begin, Seconds end) {
      if (end <= begin) return Seconds{};
      return queue.clock.between(begin, end) - time_after(from, begin, std::min(end, to));
    };
    ResourceTime all;
    ResourceTime with_room;
    ResourceTime late_with_room;
    NodeTime time;
    for (const NodeQueue* confined : confined_to(queue)) {
      for (const JobIndex job : confined->jobs) {
        if (!ran(job)) continue;
        const Resources& size = replay_.way_of(job).total;
        const Seconds begin = start_of(job);
        const Seconds end = replay_.release_of(job);
        all.add(size, end - begin);
        with_room.add(size, end - begin - full_between(begin, end));
        if (end <= span_) continue;
        late_with_room.add(size, time_after(span_, begin, end) - full_between(std::max(begin, span_), end));
        ResourceTime overhang;
        overhang.add(size, time_after(span_, problem_.jobs[job].ready, problem_.jobs[job].ready + (end - begin)));
        time.overhang = std::max(time.overhang, overhang.longest_fill_time(queue.room));
      }
    }
    time.for_load = all.longest_fill_time(queue.room) / std::max(0.01, 1 - share_out_of_service(problem_, span_));
    time.after_span = full_between(span_, kNever) + late_with_room.longest_fill_time(queue.room);
    if (uses_storage) add_storage_time(time);
    time.with_gaps = std::max(time.for_load, full_between({}, kNever) + with_room.longest_fill_time(queue.room));
    return time;
  }

  /// Jobs that outrun the storage pile up on the nodes, long before any of them queues.
  void add_storage_time(NodeTime& time) const {
    Seconds all;
    Seconds late;
    for (JobIndex job = 0; job < replay_.outcomes.size(); ++job) {
      if (!ran(job)) continue;
      const Seconds busy = run_alone(job).solo * (storage_demand(replay_.way_of(job), storage_) / storage_.capacity);
      all += busy;
      late += busy * share_after(span_, start_of(job), length_of(job));
    }
    time.for_load = std::max(time.for_load, all);
    time.after_span = std::max(time.after_span, late);
  }

  const QueuedReplay& replay_;
  const Problem& problem_;
  const SharedStorage& storage_;
  Seconds span_;
  Seconds standing_wait_;  // a fleet that bursts keeps a queue this long, which does not grow
};

}  // namespace

Overload judge_overload(const QueuedReplay& replay, const SharedStorage& storage, Seconds span) {
  const auto& burst = replay.problem.burst;
  if (burst && !burst->monthly_cap && burst->permitted.empty()) return {};
  return OverloadJudge(replay, storage, span).judge();
}

}  // namespace rackcast
