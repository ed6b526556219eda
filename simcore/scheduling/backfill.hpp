#pragma once

#include <unordered_map>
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

  /// When the nodes of one pool are expected to come free, in one view. It is filled only as far as it is read.
  struct Forecast {
    std::uint64_t version = 0;  ///< it is out of date unless this is `version_`
    std::vector<Release> releases;
    std::size_t deadlines_read = 0;
    std::vector<Resources> free;
    Seconds base, window;  ///< the last batch took the jobs that end by their sum
  };

  /// The result of an earlier search for a start time. Reservations are only added during a cycle, so a job that is at
  /// least as large and as long cannot start sooner.
  struct Search {
    std::uint32_t view = 0;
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

  /// Returns the first placement option with which the job can start now without delaying a reservation, or null. It
  /// prefers one that needs no preemption.
  [[nodiscard]] const Request* option_to_start_now(JobIndex job);
  /// Returns whether enough nodes of `room` are unreserved from time slot `slot` until `end`, and stores them in
  /// `allowed_`.
  bool unreserved_until(const Room& room, const Request& option, std::size_t slot, Seconds end);
  /// Returns the release at `index` in the pool of `future_`, in time order, or null past the last one.
  [[nodiscard]] const Release* release(std::size_t index);
  /// Adds the next batch of running jobs to the forecast. Slurm does not test after each job's end whether a job fits.
  /// It takes those that end within a window of the first together, and doubles the window for each further batch.
  void add_batch(Forecast& forecast, const NodeSet& pool);
  void forget_releases();
  /// Advances `future_` to `time`. Returns whether its capacity grew.
  bool look_ahead(Seconds time);
  /// Returns a lower bound on the start time, from the earlier searches of this cycle.
  [[nodiscard]] Seconds start_lower_bound(const Request& option, Seconds length) const;
  /// Returns the earliest time at which the option can run for `length`, or `kNever` if that is beyond `bf_window`.
  [[nodiscard]] Seconds earliest_start(const Request& option, Seconds length);
  void reserve_for(JobIndex job);
  /// Removes nodes from the time slots between two times.
  void reserve(Seconds begin, Seconds end, const NodeSet& spared);
  void begin_cycle();
  /// Advances the walk if its job is beyond the number that a cycle tests of one user or one array.
  bool skip_if_tested_enough(QueueWalk& walk);
  /// Makes a time slot begin at `time`, and returns its index.
  std::size_t split_at(Seconds time);

  SchedulerState& state_;
  const Problem& problem_;
  const Timers& timers_;
  NodeSet all_;
  std::vector<TimeSlot> slots_;
  std::vector<Forecast> forecasts_;  // by view and pool
  std::uint64_t version_ = 0;
  Future future_;
  std::vector<Search> searches_;
  NodeSet allowed_;  // the result of the last `unreserved_until` call
  std::vector<Slice> slices_;
  std::vector<JobIndex> blocked_;
  std::uint32_t view_ = 0;  // the view of the nodes that `future_` describes
  NodeSet spared_;
  std::vector<bool> no_reserve_;  // by owner
  std::unordered_map<std::size_t, int> tested_of_user_, blocked_of_array_;
};

}  // namespace rackcast
