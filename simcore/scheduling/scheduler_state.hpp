#pragma once

#include <vector>

#include "simcore/scheduling/caps.hpp"
#include "simcore/scheduling/job_queue.hpp"
#include "simcore/scheduling/node_pool.hpp"
#include "simcore/scheduling/replay.hpp"

namespace rackcast {

/// The scheduler's state, and the operations that a policy can perform on it. As in a real scheduler, a policy sees the
/// queue, the free nodes and the time limits, but does not use actual run times.
class SchedulerState {
 public:
  struct Running {
    JobIndex job = 0;
    Seconds deadline;  ///< when it reaches its time limit
    std::vector<Slice> slices;
  };
  /// A running job's deadline and its ticket, which identifies the job until its nodes are released.
  using Deadline = std::pair<Seconds, std::uint32_t>;

  SchedulerState(const Problem& problem, Execution& execution, Seconds priority_phase);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Seconds now() const { return now_; }
  [[nodiscard]] const JobQueue& queue() const { return queue_; }
  [[nodiscard]] NodePool& nodes() { return nodes_; }
  [[nodiscard]] const Priorities& priorities() const { return priorities_; }
  /// Restarts and returns the iterator over the queue. There is only one, so this invalidates any walk in progress.
  [[nodiscard]] QueueWalk& walk();
  /// Returns the deadlines of the running jobs, earliest first.
  [[nodiscard]] const std::vector<Deadline>& deadlines() const { return deadlines_; }
  [[nodiscard]] const Running& running(std::uint32_t ticket) const { return running_[ticket]; }

  /// Returns the factor from a job's recorded time limit to the time for which it may occupy nodes with this option.
  [[nodiscard]] double stretch(const Request& option) const { return option.time_scale / problem_.config.availability; }
  /// Returns how long the scheduler must assume that the job will occupy its nodes.
  [[nodiscard]] Seconds planned_time(JobIndex job, const Request& option) const {
    return problem_.jobs[job].limit * stretch(option);
  }
  /// Returns whether the option fits on the free resources, ignoring limits and reservations.
  [[nodiscard]] bool fits_now(const Request& option) { return nodes_.room_for(option).total >= option.pieces; }
  /// Returns whether any of the shape's placement options fits on the free resources.
  [[nodiscard]] bool fits_now(const Shape& shape);
  /// Returns whether any pending job fits on the free resources.
  [[nodiscard]] bool any_fits_now();
  [[nodiscard]] bool has_caps() const { return !caps_.empty(); }
  /// Returns whether association and QoS limits allow the job to start now with this option.
  [[nodiscard]] bool is_allowed(JobIndex job, const Request& option) const {
    return problem_.jobs[job].limit <= caps_.longest_allowed(job, option, now_);
  }
  /// Advances the walk if limits block every placement option of its current job. Returns whether it advanced.
  bool skip_if_capped(QueueWalk& walk) const;
  /// Returns the next time at which recalculated priorities or decayed usage could let a pending job start, even if no
  /// job arrives or ends. Returns `kNever` if there is none.
  [[nodiscard]] Seconds next_drift() const;

  /// Starts a pending job with the allocation `slices`. `option` must be an element of the job's `Shape::ways`.
  void start(JobIndex job, const Request& option, const std::vector<Slice>& slices);
  /// Starts the job if limits allow it and it fits on the free nodes in `open`. Returns whether it started.
  bool try_start(JobIndex job, const Request& option, const NodeSet& open);

  // The remaining functions are for the event loop, not for policies.
  void set_time(Seconds now);
  /// Adds the job to the queue. If it can never run on this cluster, records the reason in its `Outcome::fate` instead.
  void admit(JobIndex job);
  void send_to_cloud(JobIndex job);
  /// Records the end of a running job and returns its outcome. Its nodes stay allocated until `release`.
  const Outcome& finish(std::uint32_t ticket);
  /// Frees a finished job's nodes and its ticket.
  void release(std::uint32_t ticket);
  [[nodiscard]] std::vector<Outcome>& outcomes() { return outcomes_; }

 private:
  const Problem& problem_;
  Execution& execution_;
  Seconds now_;
  NodePool nodes_;
  JobQueue queue_;
  Priorities priorities_;
  Caps caps_;
  QueueWalk walk_;
  std::vector<Running> running_;
  std::vector<std::uint32_t> spare_tickets_;
  std::vector<Deadline> deadlines_;
  std::vector<Outcome> outcomes_;
  NodeSet allowed_;
  std::vector<Slice> slices_;
  UplinkUse uplinks_;
};

}  // namespace rackcast
