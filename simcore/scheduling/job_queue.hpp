#pragma once

#include <vector>

#include "simcore/scheduling/priorities.hpp"
#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// The pending jobs, grouped by `Lane`. If one job cannot start, neither can the later jobs of its lane with the same
/// or a longer time limit. A scheduling pass skips them together, so its cost does not grow with the length of the
/// queue.
class JobQueue {
 public:
  explicit JobQueue(const Problem& problem);

  /// Adds a pending job. Where age counts towards priority it goes to the end of its lane, and otherwise it takes its
  /// place by index.
  void push(JobIndex job);
  void remove(JobIndex job);
  [[nodiscard]] bool empty() const { return active_.empty(); }
  /// Returns the lanes that have a pending job, in no particular order.
  [[nodiscard]] const std::vector<std::uint32_t>& lanes() const { return active_; }

 private:
  friend class QueueWalk;

  /// The jobs of one lane in order of arrival, with a segment tree of their minimum time limits. A removed job stays in
  /// place with the limit `kNever`.
  struct LaneQueue {
    std::vector<JobIndex> jobs;
    std::vector<Seconds> shortest;
    std::size_t head = 0;  ///< the position of the first job that is still pending
    std::size_t waiting = 0;
    std::size_t place_in_active = 0;

    [[nodiscard]] std::size_t capacity() const { return shortest.size() / 2; }
    void set(std::size_t position, Seconds limit);
    /// Returns the first position from `position` on whose time limit is at most `longest`, or `jobs.size()`.
    [[nodiscard]] std::size_t find(std::size_t position, Seconds longest) const;
    /// Drops the removed jobs, and rebuilds the tree with spare capacity.
    void compact();
    /// Inserts a job before `position`. The tree must have spare capacity.
    void insert(std::size_t position, JobIndex job, Seconds limit);
  };

  /// Returns the first position in the lane that does not come before the job.
  [[nodiscard]] std::size_t position_of(const LaneQueue& lane, JobIndex job) const;

  const Problem& problem_;
  std::vector<LaneQueue> lane_queues_;
  std::vector<std::uint32_t> active_;
  std::vector<std::uint32_t> positions_;  // by job, where lanes are in order of arrival and not of index
};

/// Iterates over the pending jobs in priority order. The current job may be removed from the queue before advancing.
class QueueWalk {
 public:
  QueueWalk(const JobQueue& queue, Priorities& priorities) : queue_(queue), priorities_(priorities) {}

  void restart();
  [[nodiscard]] bool done() const { return heap_.empty(); }
  [[nodiscard]] JobIndex job() const { return heap_.front().job; }

  void next();
  /// Advances, skipping the next jobs of the current lane while their time limit exceeds `longest`.
  void skip_longer_than(Seconds longest);
  /// Advances, skipping the tasks of the current job's array that follow it directly in its lane.
  void skip_array();
  /// Advances, skipping all remaining jobs of the current lane.
  void skip_lane();
  /// Drops every lane whose next job fails `passes`.
  template <typename Test>
  void keep_lanes(Test passes) {
    std::erase_if(heap_, [&](const Cursor& cursor) { return !passes(cursor.job); });
    std::make_heap(heap_.begin(), heap_.end());
  }

 private:
  struct Cursor {
    double priority = 0;
    JobIndex job = 0;
    std::uint32_t position = 0;

    bool operator<(const Cursor& other) const {
      return priority != other.priority ? priority < other.priority : job > other.job;
    }
  };

  /// Moves the current lane's cursor to `position`, or drops the lane if that is its end.
  void move_to(std::size_t position);

  const JobQueue& queue_;
  Priorities& priorities_;
  std::vector<Cursor> heap_;
};

}  // namespace rackcast
