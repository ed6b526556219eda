#pragma once

#include <vector>

#include "simcore/scheduling/scheduler_state.hpp"

namespace rackcast {

/// Predicts the free capacity at future times from the time limits of the running jobs, ignoring reservations. It is
/// computed only as far as it is read.
class ReleaseForecast {
 public:
  /// The capacity for one kind of piece in one view, at a time that can move both ways.
  class Outlook {
   public:
    [[nodiscard]] const Room& room() const { return room_; }

   private:
    friend class ReleaseForecast;
    struct Step {
      Seconds time;
      std::uint32_t node = 0;
      std::int32_t before = 0, after = 0;  ///< the pieces that fit on the node
    };

    std::uint64_t version_ = 0;
    std::uint32_t view_ = 0;
    const Piece* piece_ = nullptr;
    std::vector<Step> steps_;
    std::size_t taken_ = 0;  // the steps that `room_` includes
    std::size_t releases_read_ = 0;
    Room room_;
  };

  explicit ReleaseForecast(SchedulerState& state);

  /// Discards the forecast, because the running jobs have changed.
  void forget() { ++version_; }
  [[nodiscard]] Outlook& outlook(std::uint32_t view, const Request& option);
  /// Moves the outlook to `time`. Returns the next time at which its capacity grows, or `kNever`.
  Seconds move(Outlook& outlook, Seconds time);

 private:
  /// The time at which a running job reaches its time limit, and what is then free on one of its nodes.
  struct Release {
    Seconds time;
    std::uint32_t node = 0;
    Resources free;
  };
  /// The releases of one pool in one view.
  struct Releases {
    std::uint64_t version = 0;
    std::vector<Release> list;
    std::size_t deadlines_read = 0;
    std::vector<Resources> free;
    Seconds base, window;  ///< the last batch took the jobs that end by their sum
  };

  /// Adds the next batch of running jobs. Slurm does not test after each job's end whether a job fits. It takes those
  /// that end within a window of the first together, and doubles the window for each further batch.
  void add_batch(Releases& releases, std::uint32_t view, const NodeSet& pool);
  /// Adds a step to an outlook that has taken all that it has. Returns false if there is none.
  bool add_step(Outlook& outlook);

  SchedulerState& state_;
  const Problem& problem_;
  std::uint64_t version_ = 1;
  std::vector<Releases> releases_;  // by view and pool
  std::vector<Outlook> outlooks_;   // by view and piece
};

}  // namespace rackcast
