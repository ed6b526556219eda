#pragma once

#include <vector>

#include "simcore/scheduling/scheduler_state.hpp"

namespace rackcast {

/// Predicts the free capacity at future times from the time limits of the running jobs, ignoring reservations.
class ReleaseForecast {
 public:
  /// The capacity for one kind of piece in one view, at a time that can move both ways.
  class Outlook {
   public:
    [[nodiscard]] const Room& room() const { return room_; }

   private:
    friend class ReleaseForecast;
    /// A job's end by which more pieces fit on a node.
    struct Step {
      SchedulerState::Deadline deadline;
      std::uint32_t node = 0;
      std::int32_t before = 0, after = 0;
    };

    std::uint64_t version_ = 0;
    std::uint32_t view_ = 0;
    const Piece* piece_ = nullptr;
    std::optional<std::uint64_t> changes_seen_;  // of the view's nodes
    std::vector<Step> steps_;                    // in order; they are updated only for the nodes that change
    std::vector<Seconds> times_;                 // at which the first steps are planned
    std::size_t batch_ = 0;                      // of the last of those
    std::size_t taken_ = 0;                      // the steps that `room_` includes
    Room room_;
  };

  explicit ReleaseForecast(SchedulerState& state);

  /// Discards the forecast, because the running jobs have changed.
  void forget() { ++version_; }
  [[nodiscard]] Outlook& outlook(std::uint32_t view, const Request& option);
  /// Moves the outlook to `time`. Returns the next time at which its capacity grows, or `kNever`.
  Seconds move(Outlook& outlook, Seconds time);

 private:
  /// Running jobs that are planned to end together.
  struct Batch {
    SchedulerState::Deadline last;
    Seconds time;
  };
  /// The batches of one pool in one view.
  struct Batches {
    std::uint64_t version = 0;
    std::vector<Batch> list;
    std::size_t deadlines_read = 0;
    Seconds base, window;  ///< the last batch took the jobs that end by their sum
  };

  /// Returns whether a slice comes free at its job's deadline. Slurm takes a job that could be preempted out of its
  /// plan, even if suspending it would not free everything.
  [[nodiscard]] bool is_planned(std::uint32_t view, std::uint32_t ticket, const Slice& slice) const {
    return view == 0 || state_.held_in(view, state_.running(ticket), slice) == slice.size;
  }
  /// Returns when a job is expected to end. One that overruns its time limit may end at any moment.
  [[nodiscard]] Seconds planned_end(const SchedulerState::Deadline& deadline) const {
    return std::max(deadline.first, state_.now() + kSecond);
  }
  void update_steps(Outlook& outlook);
  /// Adds the next batch of running jobs. Slurm does not test after each job's end whether a job fits. It takes those
  /// that end within a window of the first together, and doubles the window for each further batch.
  void add_batch(Batches& batches, std::uint32_t view, const NodeSet& pool);
  /// Returns the time at which the outlook's first step without one is planned.
  [[nodiscard]] Seconds time_next_step(Outlook& outlook);

  SchedulerState& state_;
  const Problem& problem_;
  std::uint64_t version_ = 1;
  std::vector<Batches> batches_;           // by view and pool
  std::vector<Outlook> outlooks_;          // by view and piece
  std::vector<std::uint64_t> updated_in_;  // by node: the last call of `update_steps` that found it changed
  std::uint64_t updates_ = 0;
  std::vector<Outlook::Step> added_, merged_;
};

}  // namespace rackcast
