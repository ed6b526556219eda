#pragma once

#include <unordered_map>
#include <vector>

#include "simcore/scheduling/reservations/reservation_planner.hpp"
#include "simcore/scheduling/reservations/start_gaps.hpp"
#include "simcore/scheduling/scheduler_state.hpp"

namespace rackcast {

/// Slurm's backfill scheduler. In priority order, each job either starts now or reserves whole nodes from its earliest
/// possible start time. No lower-priority job may delay a reservation. Reservations last for one cycle.
class BackfillCycle {
 public:
  explicit BackfillCycle(SchedulerState& state);

  /// Runs one backfill cycle. Returns whether any job started.
  bool run();

 private:
  /// Returns the first placement option with which the job can start now without delaying a reservation, or null. It
  /// prefers one that needs no preemption, and leaves its nodes in `allowed_`.
  [[nodiscard]] const Request* option_to_start_now(JobIndex job);
  /// Makes the reservation of the next blocked job that has none. Returns whether that may have shortened a gap.
  bool reserve_next();
  /// Starts the walk's job if it can, and otherwise lists it as blocked. Returns false once no other job may start.
  bool test(QueueWalk& walk);
  /// Lists the walk's job as blocked, and advances the walk. Returns false once no other job may start.
  bool block(QueueWalk& walk);
  /// Advances the walk if its job is beyond the number that a cycle tests of one user or one array.
  bool skip_if_tested_enough(QueueWalk& walk);

  SchedulerState& state_;
  const Problem& problem_;
  const Timers& timers_;
  ReservationPlanner planner_;
  StartGaps gaps_;
  bool skips_are_harmless_;  // passing over a job that can neither start nor reserve changes no count that matters
  bool tests_all_ = false;   // in this cycle, the queue is within `bf_max_job_test` and skips are harmless
  bool started_ = false;
  NodeSet allowed_;
  std::vector<JobIndex> blocked_;
  std::size_t reserved_ = 0;
  std::vector<bool> no_reserve_;  // by owner
  std::unordered_map<std::size_t, int> tested_of_user_, blocked_of_array_;
};

}  // namespace rackcast
