#pragma once

#include <vector>

#include "simcore/scheduling/scheduler_state.hpp"

namespace rackcast {

/// Slurm's backfill cycle. Going down the queue, each job either starts now or has whole nodes reserved from the
/// earliest time at which it could, and no later job may cut into a reservation. Reservations last for one cycle.
class BackfillCycle {
 public:
  explicit BackfillCycle(SchedulerState& state);

  /// Returns whether any job started.
  bool run();

 private:
  /// The nodes that no reservation holds, from `begin` to the next stretch.
  struct Stretch {
    Seconds begin;
    NodeSet open;
  };
  /// A running job reaches its limit, leaving this much free on one node.
  struct Release {
    Seconds time;
    std::uint32_t node = 0;
    Resources free;
  };

  /// Reservations only pile up in a cycle, so nothing as large and as long can start sooner than this did.
  struct Search {
    std::uint32_t piece = 0;
    std::int64_t pieces = 0;
    Seconds length;
    Seconds start;
  };
  /// The room for one kind of piece at a time to come, reservations aside.
  struct Future {
    std::uint32_t piece = 0;
    Seconds time = kNever;
    std::size_t released = 0;
    Room room;
  };

  [[nodiscard]] const Request* way_to_start_now(JobIndex job);
  bool open_throughout(const Room& room, const Request& way, std::size_t stretch, Seconds end);
  [[nodiscard]] const Release* release(std::size_t index);
  void forget_releases();
  /// Moves `future_` on, and returns whether its room grew.
  bool look_ahead(Seconds time);
  [[nodiscard]] Seconds no_sooner_than(const Request& way, Seconds length) const;
  /// `kNever` beyond the backfill window.
  [[nodiscard]] Seconds earliest_start(const Request& way, Seconds length);
  void reserve_for(JobIndex job);
  std::size_t split_at(Seconds time);

  SchedulerState& state_;
  const Problem& problem_;
  const Timers& timers_;
  NodeSet all_;
  std::vector<Stretch> stretches_;
  std::vector<Release> releases_;  // built only as far as someone looks
  std::size_t deadlines_read_ = 0;
  std::vector<Resources> future_free_;
  Future future_;
  std::vector<Search> searches_;
  NodeSet allowed_;  // what `open_throughout` last found
  std::vector<Slice> slices_;
  std::vector<JobIndex> blocked_;
};

}  // namespace rackcast
