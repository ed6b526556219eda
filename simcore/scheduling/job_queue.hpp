#pragma once

#include <array>
#include <vector>

#include "simcore/scheduling/priorities.hpp"
#include "simcore/scheduling/problem.hpp"
#include "simcore/scheduling/site/preemption.hpp"

namespace rackcast {

/// The pending jobs, grouped by `Lane`. If one job cannot start, neither can the later jobs of its lane with the same
/// or a longer time limit. A scheduling pass skips them together, so its cost does not grow with the length of the
/// queue.
class JobQueue {
 public:
  /// The lanes that have pending jobs of one shape, and the same view of the nodes.
  struct Group {
    const Shape* shape = nullptr;
    std::uint32_t view = 0;
    std::vector<std::uint32_t> lanes;
    std::size_t place_in_active = 0;
  };

  /// Without `rules`, all jobs have view 0.
  explicit JobQueue(const Problem& problem, const PreemptionRules* rules = nullptr);

  /// Adds a pending job. Where age counts towards priority it goes to the end of its lane, and otherwise it takes its
  /// place by index.
  void push(JobIndex job);
  void remove(JobIndex job);
  [[nodiscard]] bool empty() const { return active_.empty(); }
  /// Returns the lanes that have a pending job, in no particular order.
  [[nodiscard]] const std::vector<std::uint32_t>& lanes() const { return active_; }
  /// Returns the groups that have a pending job, in no particular order.
  [[nodiscard]] const std::vector<std::uint32_t>& groups() const { return active_groups_; }
  [[nodiscard]] const Group& group(std::uint32_t index) const { return groups_[index]; }
  [[nodiscard]] std::size_t group_count() const { return groups_.size(); }
  [[nodiscard]] std::uint32_t group_of(JobIndex job) const { return lane_queues_[problem_.jobs[job].lane].group; }
  /// Returns the first job of a lane that has one.
  [[nodiscard]] JobIndex head_of(std::uint32_t lane) const { return lane_queues_[lane].jobs[lane_queues_[lane].head]; }
  /// Returns the shortest time limit in a lane that has a pending job.
  [[nodiscard]] Seconds shortest_in(std::uint32_t lane) const { return lane_queues_[lane].shortest[1]; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Returns how often a job has been added.
  [[nodiscard]] std::uint64_t arrivals() const { return arrivals_; }

 private:
  friend class QueueWalk;

  /// The jobs of one lane in order of arrival, with a segment tree of their minimum time limits. A removed job stays in
  /// place with the limit `kNever`.
  struct LaneQueue {
    std::vector<JobIndex> jobs;
    std::vector<Seconds> shortest;
    std::size_t head = 0;  ///< the position of the first job that is still pending
    std::size_t waiting = 0;
    std::size_t place_in_active = 0, place_in_group = 0;
    std::uint32_t group = 0;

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

  void note_new_head(std::uint32_t lane) { new_heads_[head_changes_++ % new_heads_.size()] = lane; }
  void activate(std::uint32_t lane);
  void deactivate(std::uint32_t lane);

  const Problem& problem_;
  std::vector<Group> groups_;
  std::vector<std::uint32_t> active_groups_;
  std::array<std::uint32_t, 256> new_heads_{};  // a ring buffer of the lanes whose first job changed last
  std::uint64_t head_changes_ = 0, arrivals_ = 0;
  std::size_t size_ = 0;
  std::vector<LaneQueue> lane_queues_;
  std::vector<std::uint32_t> active_;
  std::vector<std::uint32_t> positions_;  // by job, where lanes are in order of arrival and not of index
};

/// Iterates over the pending jobs in priority order. The current job may be removed from the queue before advancing.
/// The first jobs of the lanes stay sorted from one walk to the next, so a walk costs only what it visits.
class QueueWalk {
 public:
  QueueWalk(const JobQueue& queue, Priorities& priorities) : queue_(queue), priorities_(priorities) {}

  void restart();
  [[nodiscard]] bool done() const { return current_.job == kNoJob; }
  [[nodiscard]] JobIndex job() const { return current_.job; }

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
    if (done()) return;
    later_.push_back(current_);
    std::erase_if(later_, [&](const Cursor& cursor) { return !passes(cursor.job); });
    for (; heads_left_ > 0; --heads_left_) {
      if (passes(heads_[heads_left_ - 1].job)) later_.push_back(cursor_at(heads_[heads_left_ - 1]));
    }
    std::make_heap(later_.begin(), later_.end());
    skip_lane();
  }

 private:
  struct Head {
    double priority = 0;
    JobIndex job = kNoJob;
    std::uint32_t lane = 0;

    /// Returns whether this job goes after the other.
    bool operator<(const Head& other) const {
      return priority != other.priority ? priority < other.priority : job > other.job;
    }
  };
  struct Cursor : Head {
    std::size_t position = 0;
  };

  [[nodiscard]] Cursor cursor_at(const Head& head) const { return {head, queue_.lane_queues_[head.lane].head}; }
  [[nodiscard]] Head head_of(std::uint32_t lane);
  void update_heads();
  /// Moves the current lane's cursor to `position`, or drops the lane if that is its end.
  void move_to(std::size_t position);

  const JobQueue& queue_;
  Priorities& priorities_;
  std::vector<Head> heads_;      // sorted, with the highest priority last
  std::vector<bool> is_listed_;  // by lane: it is in `heads_`
  std::uint64_t changes_seen_ = 0;
  Seconds sorted_at_;
  std::size_t heads_left_ = 0;  // that this walk has not reached
  std::vector<Cursor> later_;   // a heap of the next jobs of the lanes that it has
  Cursor current_;
};

}  // namespace rackcast
