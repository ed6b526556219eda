#pragma once

#include <queue>
#include <unordered_map>
#include <utility>
#include <vector>

#include "simcore/scheduling/caps.hpp"
#include "simcore/scheduling/job_queue.hpp"
#include "simcore/scheduling/node_pool.hpp"
#include "simcore/scheduling/replay.hpp"
#include "simcore/scheduling/site/node_calendar.hpp"
#include "simcore/scheduling/site/preemption.hpp"

namespace rackcast {

/// Something that the event loop must do at a later time.
struct TimedEvent {
  enum class Kind : std::uint8_t {
    kRelease,         ///< the nodes of ticket `subject` come free
    kEndOfJob,        ///< job `subject` ends outside the cluster
    kRequeue,         ///< job `subject` may be scheduled again
    kEndOfGrace,      ///< ticket `subject` must stop for a preemptor
    kEndOfExemption,  ///< ticket `subject` becomes preemptible
    kRetry,           ///< a job that has preempted others and still waits may do so again
  };
  Seconds time;
  Kind kind = Kind::kRelease;
  std::uint32_t subject = 0;
  std::uint32_t serial = 0;  ///< of the ticket's run, which may have ended by then

  bool operator>(const TimedEvent& other) const {
    return time != other.time ? time > other.time : std::pair(kind, subject) > std::pair(other.kind, other.subject);
  }
};

/// The scheduler's state, and the operations that a policy can perform on it. As in a real scheduler, a policy sees the
/// queue, the free nodes and the time limits, but does not use actual run times.
class SchedulerState {
 public:
  /// What holds resources under one ticket: a run of a job, a suspended job, or an outage.
  struct Running {
    JobIndex job = 0;  ///< `kNoJob` for an outage
    Seconds deadline;  ///< when it reaches its time limit
    std::vector<Slice> slices;
    Seconds start;
    Seconds work;  ///< what the execution was given
    std::uint32_t serial = 0;
    bool is_active = false;  ///< the execution advances it
    bool is_preemptible = false;
    bool is_leaving = false;      ///< it has been preempted, and its nodes will soon be free
    bool is_abandoned = false;    ///< the execution could not stop it and will report it, so the ticket is never reused
    bool is_reservation = false;  ///< it is an outage whose nodes the jobs with a reservation may use
    bool is_last_run = false;     ///< its job ended with it
  };
  /// A running job's deadline and its ticket, which identifies the job until its nodes are released.
  using Deadline = std::pair<Seconds, std::uint32_t>;

  /// Orders deadlines as `<` does, but faster, since it need not allow for times that are not numbers.
  [[nodiscard]] static bool is_before(const Deadline& a, const Deadline& b) {
    return a.first != b.first ? a.first < b.first : a.second < b.second;
  }
  /// A slice that comes free at a deadline.
  struct Tenant {
    Deadline deadline;
    Resources size;
  };

  SchedulerState(const Problem& problem, Execution& execution, Seconds priority_phase);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Seconds now() const { return now_; }
  [[nodiscard]] const JobQueue& queue() const { return queue_; }
  [[nodiscard]] NodePool& nodes() { return views_.front(); }
  [[nodiscard]] const Priorities& priorities() const { return priorities_; }
  [[nodiscard]] const NodeCalendar& calendar() const { return calendar_; }
  /// Restarts and returns the iterator over the queue. There is only one, so this invalidates any walk in progress.
  [[nodiscard]] QueueWalk& walk();
  /// Returns the deadlines of the running jobs and the ends of the reservations in force, earliest first.
  [[nodiscard]] const std::vector<Deadline>& deadlines() const { return deadlines_; }
  /// Returns the slices of those on one node, in the same order. Call `track_tenants` first.
  [[nodiscard]] const std::vector<Tenant>& tenants_of(std::uint32_t node) const { return tenants_[node]; }
  void track_tenants();
  /// Returns whether any of the deadlines is the end of a reservation.
  [[nodiscard]] bool has_reservation_in_force() const { return reservations_in_force_ > 0; }
  /// Returns a number that grows whenever a job leaves the queue or ends, or anything takes or frees nodes.
  [[nodiscard]] std::uint64_t changes() const { return changes_; }
  [[nodiscard]] const Running& running(std::uint32_t ticket) const { return running_[ticket]; }

  /// Returns the job's view of the nodes, in which the jobs that it may preempt hold nothing.
  [[nodiscard]] std::uint32_t view_of(JobIndex job) const { return rules_.view_of(problem_.owner_of(job)); }
  [[nodiscard]] std::size_t views() const { return views_.size(); }
  [[nodiscard]] NodePool& nodes(std::uint32_t view) { return views_[view]; }
  /// Returns what a slice of a running job holds in a view.
  [[nodiscard]] Resources held_in(std::uint32_t view, const Running& run, const Slice& slice) const {
    if (run.is_reservation && view != 0 && view == rules_.reservation_view()) return {};
    const bool yields = view != 0 && run.is_preemptible && rules_.preempts(view, problem_.owner_of(run.job));
    return yields ? rules_.kept_of(slice.size, problem_.owner_of(run.job)) : slice.size;
  }

  /// Returns the factor from a job's recorded time limit to the time for which it may occupy nodes with this option.
  [[nodiscard]] double stretch(const Request& option) const { return option.time_scale / problem_.config.availability; }
  /// Returns how long the scheduler must assume that the job will occupy its nodes.
  [[nodiscard]] Seconds planned_time(JobIndex job, const Request& option) const {
    return problem_.jobs[job].limit * stretch(option);
  }
  /// Returns whether the option fits on the free resources, ignoring limits and reservations.
  [[nodiscard]] bool fits_now(const Request& option) { return nodes().room_for(option).total >= option.pieces; }
  /// Returns whether any of the shape's placement options fits on the free resources.
  [[nodiscard]] bool fits_now(const Shape& shape);
  /// Returns whether any pending job fits on the free resources and those of the jobs that it may preempt.
  [[nodiscard]] bool any_fits_now() {
    if (const std::pair now(changes_, queue_.arrivals()); std::exchange(fit_known_for_, now) != now)
      any_fits_ = any_group_fits();
    return any_fits_;
  }
  [[nodiscard]] bool has_caps() const { return !caps_.empty(); }
  /// Returns whether time alone can lift a limit, because used hours decay or are reset.
  [[nodiscard]] bool caps_recover() const { return caps_.recovers(); }
  /// Returns the longest recorded time limit with which the limits let a job of this job's lane start now.
  [[nodiscard]] Seconds longest_allowed(JobIndex job, const Request& option) const {
    if (caps_.limits_nodes() && !caps_.leaves_nodes(job, option, views_[view_of(job)].room_for(option)))
      return Seconds(-1);
    return caps_.longest_allowed(job, option, now_);
  }
  /// Returns whether association and QoS limits allow the job to start now with this option.
  [[nodiscard]] bool is_allowed(JobIndex job, const Request& option) const {
    return caps_.empty() || problem_.jobs[job].limit <= longest_allowed(job, option);
  }
  /// Advances the walk if limits block every placement option of its current job. Returns whether it advanced.
  bool skip_if_capped(QueueWalk& walk) const;
  /// Advances the walk if its current job would not fit even on idle nodes before a reservation, or has one
  /// itself and so blocks no other job. Returns whether it advanced.
  bool skip_if_reserved(QueueWalk& walk);
  /// Narrows `nodes`, a subset of `room.nodes`, to those that the calendar and the limits on nodes leave to the job.
  /// Returns whether the job fits on them.
  bool fits_on(JobIndex job, const Request& option, const Room& room, NodeSet& nodes) const;
  /// Returns the next time at which recalculated priorities or decayed usage could let a pending job start, even if no
  /// job arrives or ends. Returns `kNever` if there is none.
  [[nodiscard]] Seconds next_drift() const { return next_drift(now_); }
  [[nodiscard]] Seconds next_drift(Seconds after) const {
    if (queue_.empty()) return kNever;
    if (caps_.recovers()) return Ticks{problem_.config.priority.calc_period, {}}.after(after);
    // If nothing is running, only limits can be holding the queue, and reordering it would not help.
    return deadlines_.empty() ? kNever : priorities_.next_change(after);
  }

  /// Starts a pending job with the allocation `slices`. `option` must be an element of the job's `Shape::ways`.
  void start(JobIndex job, const Request& option, const std::vector<Slice>& slices);
  /// Starts the job if limits allow it and it fits on the free nodes in `open`. Returns whether it started.
  bool try_start(JobIndex job, const Request& option, const NodeSet& open);

  enum class Preempting : std::uint8_t {
    kImpossible,
    kUnderWay,  ///< the job can start once its victims have left
    kStarted,   ///< its victims were suspended
  };
  /// Preempts jobs on the nodes in `open`, to make room for a pending job with the first option that allows it.
  Preempting try_preempt(JobIndex job, const NodeSet& open);
  Preempting try_preempt(JobIndex job, const Request& option, const NodeSet& open);

  // The remaining functions are for the event loop, not for policies.
  void set_time(Seconds now);
  /// Sets the time for a scheduling cycle that comes before any job's end. The execution follows only if that cycle
  /// starts or stops a job.
  void look_at(Seconds time);
  /// Adds the job to the queue. If it can never run on this cluster, records the reason in its `Outcome::fate` instead.
  void admit(JobIndex job);
  /// Sends a job to the cloud, or the rest of one that has been requeued.
  void send_to_cloud(JobIndex job);
  /// Returns when an admitted job last joined the queue, or `kNever` if it has left it for a node or the cloud.
  [[nodiscard]] Seconds queued_since(JobIndex job) const;
  /// Returns the part of a job's recorded run time that is still to be done.
  [[nodiscard]] Seconds work_left(JobIndex job) const;
  /// Records the end of a running job and returns its outcome. Its nodes stay allocated until `release`.
  const Outcome& finish(std::uint32_t ticket);
  /// Frees a ticket and its nodes, and resumes the suspended jobs that then have their cores back.
  void release(std::uint32_t ticket);
  [[nodiscard]] std::vector<Outcome>& outcomes() { return outcomes_; }
  [[nodiscard]] std::vector<Segment>& segments() { return segments_; }
  [[nodiscard]] std::priority_queue<TimedEvent, std::vector<TimedEvent>, std::greater<>>& timed() { return timed_; }
  [[nodiscard]] std::size_t active_jobs() const { return active_; }

  /// Stops a preempted job, and requeues or cancels it. Its nodes stay allocated until `release`.
  void evict(std::uint32_t ticket);
  void make_preemptible(std::uint32_t ticket, bool is_preemptible);
  /// Takes the nodes of the calendar's next outage out of service until its end.
  void begin_outage();
  /// Lets the calendar's next failure happen: requeues the node's jobs, and takes it out of service for its repair.
  void fail_node();
  /// Drops the failures up to now. They must not keep a replay going in which nothing is left to run.
  void skip_failures() { calendar_.skip_failures(now_); }

 private:
  /// The progress of a job that has been interrupted.
  struct Resumption {
    Seconds done;     ///< of its recorded run time
    Seconds restart;  ///< what its next run spends before it advances
    Seconds ready;    ///< when it was last queued or suspended
    std::size_t failures = 0;
    bool is_queued = false;
  };
  struct Suspended {
    std::uint32_t ticket = 0;
    std::vector<Slice> slices;  ///< as it ran
    Seconds limit_left;
  };

  [[nodiscard]] bool has_reservation(JobIndex job) const {
    return rules_.reservation_view() != 0 && view_of(job) == rules_.reservation_view();
  }
  [[nodiscard]] bool any_group_fits();
  [[nodiscard]] const Request& option_of(JobIndex job) const { return problem_.shape_of(job).ways[outcomes_[job].way]; }
  /// Takes the slices under a new ticket. A policy can plan with `deadline`, unless that is `kNever`.
  std::uint32_t hold(JobIndex job, const std::vector<Slice>& slices, Seconds deadline, bool is_reservation = false);
  void drop(std::uint32_t ticket);
  void add_tenant(std::uint32_t ticket);
  /// Brings the execution to the time of `look_at`.
  void catch_up();
  void change_views(const Running& run, std::size_t first_view, std::int64_t sign);
  void begin_run(JobIndex job, const Request& option, const std::vector<Slice>& slices, Seconds deadline);
  /// Ends a run for accounting. A suspended job still counts against its limits.
  void end_run(Running& run, bool keeps_limits);
  /// Stops a run early, and records it as a segment.
  void interrupt(std::uint32_t ticket, SegmentEnd cause);
  void suspend(std::uint32_t ticket);
  void resume_suspended();
  void requeue(JobIndex job, Seconds delay);
  void close_nodes(const std::vector<std::uint32_t>& nodes, Seconds until, Notice notice);
  /// Lists the jobs on `allowed` that a view may preempt, in the order in which Slurm tries them.
  void find_preemptible(std::uint32_t view, const NodeSet& allowed, std::vector<Preemptible>& leaving,
                        std::vector<Preemptible>& candidates) const;

  const Problem& problem_;
  Execution& execution_;
  Seconds now_;
  PreemptionRules rules_;
  mutable std::vector<NodePool> views_;  // they cache what fits
  std::optional<NodePool> idle_;
  NodeCalendar calendar_;
  JobQueue queue_;
  Priorities priorities_;
  Caps caps_;
  QueueWalk walk_;
  std::vector<Running> running_;
  std::vector<std::uint32_t> spare_tickets_;
  std::vector<Deadline> deadlines_;
  std::vector<std::vector<Tenant>> tenants_;  // by node; empty unless a policy has asked for them
  int reservations_in_force_ = 0;
  std::vector<Outcome> outcomes_;
  std::vector<Segment> segments_;
  std::priority_queue<TimedEvent, std::vector<TimedEvent>, std::greater<>> timed_;
  std::unordered_map<JobIndex, Resumption> resumptions_;
  std::unordered_map<JobIndex, Seconds> may_preempt_at_;
  std::vector<Suspended> suspended_;
  std::size_t active_ = 0;
  std::uint64_t changes_ = 0;
  std::pair<std::uint64_t, std::uint64_t> fit_known_for_;  // the changes and the arrivals of `any_fits_`
  bool any_fits_ = false;
  bool is_ahead_ = false;  // of the execution
  NodeSet allowed_;
  std::vector<Slice> slices_, view_slices_;
  UplinkUse uplinks_;
};

}  // namespace rackcast
