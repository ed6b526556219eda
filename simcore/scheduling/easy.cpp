// EASY backfilling (Lifka, 1995). The first job that cannot start gets a reservation. A later job may start now if it
// ends before the reservation, or leaves enough resources for the reserved job.
#include <algorithm>
#include <utility>

#include "simcore/scheduling/policy.hpp"

namespace rackcast {
namespace {

class EasyPolicy : public Policy {
 public:
  explicit EasyPolicy(SchedulerState& state)
      : state_(state), problem_(state.problem()), all_(problem_.nodes.size(), true) {}

  Seconds schedule(Events /*events*/) override {
    if (!state_.any_fits_now()) return state_.next_drift();
    QueueWalk& walk = state_.walk();
    while (!walk.done()) {
      if (state_.skip_if_capped(walk)) continue;
      const JobIndex job = walk.job();
      const auto& options = problem_.shape_of(job).ways;
      if (std::ranges::none_of(options, [&](const Request& option) { return state_.try_start(job, option, all_); })) {
        const SchedulerState::Preempting preempting = state_.try_preempt(job, all_);
        if (preempting == SchedulerState::Preempting::kUnderWay) break;
        if (preempting == SchedulerState::Preempting::kImpossible) {
          if (state_.skip_if_reserved(walk)) continue;
          backfill(walk);
          break;
        }
      }
      walk.next();
    }
    return state_.next_drift();
  }

 private:
  /// The time at which the first job can start if all running jobs reach their time limits, and what is free then.
  struct Reservation {
    Seconds time = kNever;
    const Piece* piece = nullptr;
    std::int64_t spare = 0;  ///< pieces beyond those that the job needs
    std::vector<Resources> free;

    /// Returns how many fewer of the reserved job's pieces would fit if this slice were allocated.
    [[nodiscard]] std::int64_t loss(const Slice& slice, const Problem& problem) const {
      if (!problem.pools[piece->pool].has(slice.node)) return 0;
      Resources left = free[slice.node];
      left -= slice.size;
      return piece->count_in(free[slice.node]) - piece->count_in(left);
    }
  };

  void plan_reservation(const Request& option, Reservation& plan) {
    plan.piece = &problem_.pieces[option.piece];
    const Piece piece = *plan.piece;  // a copy, which the compiler can keep in registers
    plan.free = state_.nodes().free();
    std::int64_t spare = state_.nodes().room_for(option).total - option.pieces;
    plan.time = state_.now();
    const NodeSet& pool = problem_.pools[piece.pool];
    for (const auto& [deadline, ticket] : state_.deadlines()) {
      if (spare >= 0 && deadline > plan.time) break;
      plan.time = std::max(plan.time, deadline);
      for (const Slice& slice : state_.running(ticket).slices) {
        if (!pool.has(slice.node)) continue;
        Resources& free = plan.free[slice.node];
        spare -= piece.count_in(free);
        spare += piece.count_in(free += slice.size);
      }
    }
    plan.spare = spare;
  }

  void reserve_for(JobIndex job) {
    const std::pair wanted(job, state_.changes());
    if (std::exchange(reserved_for_, wanted) == wanted && reserved_.time > state_.now() && !state_.caps_recover())
      return;
    reserved_.time = kNever;
    for (const Request& option : problem_.shape_of(job).ways) {
      if (!state_.is_allowed(job, option)) continue;
      plan_reservation(option, trial_);
      if (trial_.time < reserved_.time) std::swap(trial_, reserved_);
    }
  }

  [[nodiscard]] std::int64_t loss_from_slices() const {
    std::int64_t loss = 0;
    for (const Slice& slice : slices_) loss += reserved_.loss(slice, problem_);
    return loss;
  }

  /// Selects nodes for a job that will still be running at the reservation, and returns whether it can start. If the
  /// usual selection would delay the reserved job, tries only the nodes that the reserved job does not need.
  bool choose_beside_reservation(JobIndex job, const Request& option) {
    const Room& room = state_.nodes().room_for(option);
    unneeded_nodes_ = room.nodes;
    if (!state_.fits_on(job, option, room, unneeded_nodes_)) return false;
    state_.nodes().choose(option, room, unneeded_nodes_, slices_);
    if (loss_from_slices() <= reserved_.spare) return true;
    const Resources& size = problem_.pieces[option.piece].size;
    room.nodes.for_each_run([&](std::size_t first, std::size_t end) {
      for (std::size_t node = first; node < end; ++node) {
        if (reserved_.loss({static_cast<std::uint32_t>(node), size}, problem_) > 0) unneeded_nodes_.put(node, false);
      }
    });
    if (!room.holds_on(unneeded_nodes_, option.pieces)) return false;
    state_.nodes().choose(option, room, unneeded_nodes_, slices_);
    return loss_from_slices() <= reserved_.spare;
  }

  /// Tries to backfill the job. Returns `kNever` if it started, and otherwise the longest time limit with which a later
  /// job of its lane might start.
  Seconds try_backfill(JobIndex job) {
    Seconds longest(-1);
    for (const Request& option : problem_.shape_of(job).ways) {
      if (!state_.fits_now(option) || !state_.is_allowed(job, option)) continue;
      const Seconds in_time = (reserved_.time - state_.now()) / state_.stretch(option);
      longest = std::max(longest, in_time);
      if (problem_.jobs[job].limit <= in_time && state_.try_start(job, option, all_)) return kNever;
      if (!choose_beside_reservation(job, option)) continue;
      reserved_.spare -= loss_from_slices();
      for (const Slice& slice : slices_) reserved_.free[slice.node] -= slice.size;
      state_.start(job, option, slices_);
      return kNever;
    }
    return longest;
  }

  /// Lets a job preempt on the nodes that the first job cannot use. Returns whether it did, which ends the pass.
  bool preempts_elsewhere(JobIndex job, JobIndex first) {
    if (state_.view_of(job) == 0) return false;
    unneeded_nodes_ = all_;
    unneeded_nodes_.remove(problem_.pools[problem_.shape_of(first).blocks]);
    return state_.try_preempt(job, unneeded_nodes_) != SchedulerState::Preempting::kImpossible;
  }

  void backfill(QueueWalk& walk) {
    const JobIndex first = walk.job();
    walk.keep_lanes([&](JobIndex job) { return state_.fits_now(problem_.shape_of(job)) || state_.view_of(job) != 0; });
    if (!walk.done()) reserve_for(first);
    while (!walk.done()) {
      if (state_.skip_if_capped(walk)) continue;
      const Seconds longest = try_backfill(walk.job());
      if (longest != kNever && preempts_elsewhere(walk.job(), first)) break;
      longest == kNever ? walk.next() : walk.skip_longer_than(longest);
    }
  }

  SchedulerState& state_;
  const Problem& problem_;
  NodeSet all_;
  Reservation reserved_, trial_;
  std::pair<JobIndex, std::uint64_t> reserved_for_{kNoJob, 0};  // the job, and the state's changes by then
  NodeSet unneeded_nodes_;
  std::vector<Slice> slices_;
};

}  // namespace

std::unique_ptr<Policy> make_easy_policy(SchedulerState& state) { return std::make_unique<EasyPolicy>(state); }

}  // namespace rackcast
