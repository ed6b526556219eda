#pragma once

#include <vector>

#include "simcore/scheduling/caps.hpp"
#include "simcore/scheduling/job_queue.hpp"
#include "simcore/scheduling/node_pool.hpp"
#include "simcore/scheduling/replay.hpp"

namespace rackcast {

/// What a policy may know and do: the queue, the free nodes and the time limits of running jobs, but no run time.
class SchedulerState {
 public:
  struct Running {
    JobIndex job = 0;
    Seconds deadline;  ///< when its limit runs out
    std::vector<Slice> slices;
  };
  using Deadline = std::pair<Seconds, std::uint32_t>;  // and the job's ticket

  SchedulerState(const Problem& problem, Execution& execution, Seconds priority_phase);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Seconds now() const { return now_; }
  [[nodiscard]] const JobQueue& queue() const { return queue_; }
  [[nodiscard]] NodePool& nodes() { return nodes_; }
  [[nodiscard]] const Priorities& priorities() const { return priorities_; }
  /// The one walk over the queue, back at its start.
  [[nodiscard]] QueueWalk& walk();
  /// Running jobs, the first to reach its limit first.
  [[nodiscard]] const std::vector<Deadline>& deadlines() const { return deadlines_; }
  [[nodiscard]] const Running& running(std::uint32_t ticket) const { return running_[ticket]; }

  /// How long nodes must be set aside for each second of a job's recorded time limit.
  [[nodiscard]] double stretch(const Request& way) const { return way.time_scale / problem_.config.availability; }
  [[nodiscard]] Seconds planned_time(JobIndex job, const Request& way) const {
    return problem_.jobs[job].limit * stretch(way);
  }
  [[nodiscard]] bool fits_now(const Request& way) { return nodes_.room_for(way).total >= way.pieces; }
  /// Whether any way to run the job fits what is free, caps and reservations aside.
  [[nodiscard]] bool fits_now(const Shape& shape);
  /// The same, of any waiting job.
  [[nodiscard]] bool any_fits_now();
  [[nodiscard]] bool has_caps() const { return !caps_.empty(); }
  [[nodiscard]] bool is_allowed(JobIndex job, const Request& way) const {
    return problem_.jobs[job].limit <= caps_.longest_allowed(job, way, now_);
  }
  /// Moves the walk past its job if caps bar it in every way, and says whether it did.
  bool skip_if_capped(QueueWalk& walk) const;
  /// When a waiting job may next become able to start with no job coming or going.
  [[nodiscard]] Seconds next_drift() const;

  /// Starts a waiting job on these slices.
  void start(JobIndex job, const Request& way, const std::vector<Slice>& slices);
  /// Starts it on free nodes within `open`, where they suffice.
  bool try_start(JobIndex job, const Request& way, const NodeSet& open);

  // For the event loop.
  void set_time(Seconds now);
  /// Queues the job, unless it can never run here. Its fate then says why, until the cloud takes it.
  void admit(JobIndex job);
  void send_to_cloud(JobIndex job);
  /// The job is done, and its outcome final. Its nodes stay taken until `release`.
  const Outcome& finish(std::uint32_t ticket);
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
