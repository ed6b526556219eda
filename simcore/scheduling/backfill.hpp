#pragma once

#include <unordered_map>
#include <vector>

#include "simcore/scheduling/reservations/reservation_planner.hpp"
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
  /// Until when a placement option has free nodes that are not reserved.
  struct Gap {
    double stretch = 1;
    std::uint64_t version = 0;  ///< it is out of date unless this is `version_`
    Seconds end;
  };
  /// Counts things by a dense index, and forgets the counts with each cycle.
  struct Count {
    std::uint64_t cycle = 0;
    int value = 0;
  };

  [[nodiscard]] Seconds end_of_gap(const JobQueue::Group& group, const Request& option);
  /// Returns whether a job of the group with this time limit would end before the reservations on its nodes begin.
  [[nodiscard]] bool fits_gap(std::uint32_t group, std::size_t way, Seconds limit);
  /// Returns false if the reservations so far keep every pending job from starting now, which ends a cycle.
  [[nodiscard]] bool any_may_start();
  /// Returns the first placement option with which the job can start now without delaying a reservation, or null. It
  /// prefers one that needs no preemption, and leaves its nodes in `allowed_`.
  [[nodiscard]] const Request* option_to_start_now(JobIndex job);
  /// Makes the reservation of the next blocked job that has none. Returns whether that may have shortened a gap.
  bool reserve_next();
  /// Advances the walk if its job is beyond the number that a cycle tests of one user or one array.
  bool skip_if_tested_enough(QueueWalk& walk);
  [[nodiscard]] int& count_in(std::vector<Count>& counts, std::size_t index) const;

  SchedulerState& state_;
  const Problem& problem_;
  const Timers& timers_;
  ReservationPlanner planner_;
  std::vector<std::vector<Gap>> gaps_;  // by group and placement option
  std::uint64_t version_ = 0, cycle_ = 0;
  std::size_t hopeful_group_ = 0, hopeful_lane_ = 0;  // no job of the groups and lanes before these may start
  NodeSet allowed_;
  std::vector<JobIndex> blocked_;
  std::size_t reserved_ = 0;
  std::vector<bool> no_reserve_;  // by owner
  std::vector<Count> tested_of_user_;
  std::unordered_map<std::size_t, int> blocked_of_array_;
};

}  // namespace rackcast
