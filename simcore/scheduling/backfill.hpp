#pragma once

#include <vector>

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
  /// A time slot, which lasts from `begin` until the next slot, with the nodes that are not reserved in it.
  struct TimeSlot {
    Seconds begin;
    NodeSet unreserved;
  };
  /// The time at which a running job reaches its time limit, and what is then free on one of its nodes.
  struct Release {
    Seconds time;
    std::uint32_t node = 0;
    Resources free;
  };

  /// The result of an earlier search for a start time. Reservations are only added during a cycle, so a job that is at
  /// least as large and as long cannot start sooner.
  struct Search {
    std::uint32_t piece = 0;
    std::int64_t pieces = 0;
    Seconds length;
    Seconds start;
  };
  /// The free capacity for one kind of piece at a future time, ignoring reservations.
  struct Future {
    std::uint32_t piece = 0;
    Seconds time = kNever;
    std::size_t released = 0;
    Room room;
  };

  /// Returns the first placement option with which the job can start now without delaying a reservation, or null.
  [[nodiscard]] const Request* option_to_start_now(JobIndex job);
  /// Returns whether enough nodes of `room` are unreserved from time slot `slot` until `end`, and stores them in
  /// `allowed_`.
  bool unreserved_until(const Room& room, const Request& option, std::size_t slot, Seconds end);
  /// Returns the release at `index` in time order, or null past the last one.
  [[nodiscard]] const Release* release(std::size_t index);
  void forget_releases();
  /// Advances `future_` to `time`. Returns whether its capacity grew.
  bool look_ahead(Seconds time);
  /// Returns a lower bound on the start time, from the earlier searches of this cycle.
  [[nodiscard]] Seconds start_lower_bound(const Request& option, Seconds length) const;
  /// Returns the earliest time at which the option can run for `length`, or `kNever` if that is beyond `bf_window`.
  [[nodiscard]] Seconds earliest_start(const Request& option, Seconds length);
  void reserve_for(JobIndex job);
  /// Makes a time slot begin at `time`, and returns its index.
  std::size_t split_at(Seconds time);

  SchedulerState& state_;
  const Problem& problem_;
  const Timers& timers_;
  NodeSet all_;
  std::vector<TimeSlot> slots_;
  std::vector<Release> releases_;  // computed lazily
  std::size_t deadlines_read_ = 0;
  std::vector<Resources> future_free_;
  Future future_;
  std::vector<Search> searches_;
  NodeSet allowed_;  // the result of the last `unreserved_until` call
  std::vector<Slice> slices_;
  std::vector<JobIndex> blocked_;
};

}  // namespace rackcast
