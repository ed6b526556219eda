#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "simcore/planning/simulation/storage_load.hpp"

// What waited for which nodes in a replay, and what follows from that.
namespace rackcast {

/// Measures the cumulative time during which at least one job was waiting.
class QueueClock {
 public:
  /// Adds one job's wait. Waits must be added in the order of their beginnings.
  void add(Seconds begin, Seconds end);
  [[nodiscard]] Seconds until(Seconds time) const;
  [[nodiscard]] Seconds between(Seconds begin, Seconds end) const { return until(end) - until(begin); }

 private:
  struct Interval {
    Seconds begin, end, before;
  };
  std::vector<Interval> intervals_;
  mutable std::size_t begun_ = 0;  // the intervals that had begun at the time last asked for; the next is usually near
};

/// GPUs, cores and memory, each multiplied by the time for which it is held.
struct ResourceTime {
  std::array<Seconds, 3> held{};

  void add(const Resources& size, Seconds time) {
    held[0] += size.gpus() * time;
    held[1] += size.cores() * time;
    held[2] += static_cast<double>(size.memory_mib) * time;
  }
  /// Returns for how long this would fill each resource of `room`.
  [[nodiscard]] std::array<Seconds, 3> fill_times(const Resources& room) const;
  [[nodiscard]] Seconds longest_fill_time(const Resources& room) const { return std::ranges::max(fill_times(room)); }
};

/// The completed jobs that can use the same nodes, and so compete in one queue.
struct NodeQueue {
  std::uint32_t reach = 0;  ///< those nodes, as an index into `Problem::pools`
  Resources room;           ///< the sum of their resources
  std::vector<JobIndex> jobs;
  std::vector<JobIndex> blocked;  ///< the jobs that waited for nodes, and not for a limit or a scheduling cycle
  QueueClock clock;               ///< of the blocked jobs
};

/// A finished replay, with its jobs sorted into queues.
struct QueuedReplay {
  QueuedReplay(const Problem& replayed, const std::vector<Outcome>& results);

  /// Returns the placement option of a job that ran.
  [[nodiscard]] const Request& way_of(JobIndex job) const { return problem.shape_of(job).ways[outcomes[job].way]; }
  /// Returns when a job's nodes were free again, after the time out of service that the availability implies.
  [[nodiscard]] Seconds release_of(JobIndex job) const {
    return outcomes[job].start + (outcomes[job].end - outcomes[job].start) / problem.config.availability;
  }
  /// Returns a job's on-demand cloud cost, by which work is weighed. It is never zero for a job that takes time.
  [[nodiscard]] double work_of(JobIndex job) const {
    return std::max(problem.shape_of(job).rent_per_hour, 1e-12) * (problem.jobs[job].runtime / kHour);
  }

  const Problem& problem;
  const std::vector<Outcome>& outcomes;
  std::vector<NodeQueue> queues;
};

struct Overload {
  bool is_overloaded = false;
  double excess_share = 0;  ///< of the work that did not burst
};

/// Judges whether a queue would grow without limit if the trace were repeated every `span`. docs/scheduler.md gives the
/// rules.
[[nodiscard]] Overload judge_overload(const QueuedReplay& replay, const SharedStorage& storage, Seconds span);

/// Names what most limits the work that gets done. `figures` must have its GPU time, load and target waits.
[[nodiscard]] Bottleneck judge_bottleneck(const Trial& trial, const NodeLayout& layout, const QueuedReplay& replay,
                                          const Simulated& figures, Seconds lost_on_uplinks);

}  // namespace rackcast
