#pragma once

#include <vector>

#include "simcore/scheduling/priorities.hpp"
#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// The waiting jobs, kept by lane. What rules out one job rules out its whole lane, or all in it that are as long, so
/// the cost of a scheduling pass does not grow with the length of the queue.
class JobQueue {
 public:
  explicit JobQueue(const Problem& problem);

  /// Jobs must come in the order of their indices.
  void push(JobIndex job);
  void remove(JobIndex job);
  [[nodiscard]] bool empty() const { return active_.empty(); }
  /// The lanes that hold a job, in no order.
  [[nodiscard]] const std::vector<std::uint32_t>& lanes() const { return active_; }

 private:
  friend class QueueWalk;

  /// Jobs in order of arrival, under a tree of the shortest time limit in each half. A job that has left is endless.
  struct Line {
    std::vector<JobIndex> jobs;
    std::vector<Seconds> shortest;
    std::size_t head = 0;  ///< the first that has not left
    std::size_t waiting = 0;
    std::size_t place_in_active = 0;

    [[nodiscard]] std::size_t capacity() const { return shortest.size() / 2; }
    void set(std::size_t position, Seconds limit);
    /// The first position from `position` on whose limit is at most `longest`, or the end.
    [[nodiscard]] std::size_t find(std::size_t position, Seconds longest) const;
    void make_room();
  };

  const Problem& problem_;
  std::vector<Line> lines_;
  std::vector<std::uint32_t> active_;
};

/// Visits the waiting jobs by priority. The job in hand may be removed from the queue before moving on.
class QueueWalk {
 public:
  QueueWalk(const JobQueue& queue, Priorities& priorities) : queue_(queue), priorities_(priorities) {}

  void restart();
  [[nodiscard]] bool done() const { return heap_.empty(); }
  [[nodiscard]] JobIndex job() const { return heap_.front().job; }

  void next();
  /// Moves on, leaving out the jobs of this lane whose limit is above `longest`.
  void skip_longer_than(Seconds longest);
  /// Moves on, leaving out the rest of this lane.
  void skip_lane();
  /// Leaves out every lane whose first job fails the test.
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

  const JobQueue& queue_;
  Priorities& priorities_;
  std::vector<Cursor> heap_;
};

}  // namespace rackcast
