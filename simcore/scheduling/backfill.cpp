#include "simcore/scheduling/backfill.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace rackcast {
namespace {

/// Returns whether the tasks of each array have one lane and one time limit, so that all can start or none.
bool arrays_are_uniform(const Problem& problem) {
  std::unordered_map<std::uint32_t, const QueuedJob*> first_tasks;
  for (JobIndex index = 0; index < problem.arrays.size(); ++index) {
    if (problem.arrays[index] == 0) continue;
    const QueuedJob& task = problem.jobs[index];
    const QueuedJob& first = *first_tasks.try_emplace(problem.arrays[index], &task).first->second;
    if (task.lane != first.lane || task.limit != first.limit) return false;
  }
  return true;
}

/// Returns whether starting a job can leave more free than before, as suspending a larger one does.
bool may_suspend(const SchedulerConfig& config) {
  const auto suspends = [](const auto& rules) { return rules.preempt_mode == PreemptMode::kSuspend; };
  return config.preemption.mode == PreemptMode::kSuspend || std::ranges::any_of(config.qos, suspends) ||
         std::ranges::any_of(config.partitions, suspends);
}

}  // namespace

BackfillCycle::BackfillCycle(SchedulerState& state)
    : state_(state),
      problem_(state.problem()),
      timers_(problem_.config.timers),
      planner_(state),
      gaps_(state, planner_),
      skips_are_harmless_(timers_.bf_max_job_user == 0 && !may_suspend(problem_.config) &&
                          arrays_are_uniform(problem_)) {
  for (const Owner& owner : problem_.owners)
    no_reserve_.push_back(rules_named(problem_.config.qos, owner.qos).no_reserve);
}

const Request* BackfillCycle::option_to_start_now(JobIndex job) {
  const std::uint32_t index = state_.queue().group_of(job);
  if (!gaps_.fits(index, problem_.jobs[job].limit)) return nullptr;
  const JobQueue::Group& group = state_.queue().group(index);
  for (std::uint32_t view = 0;; view = group.view) {
    for (std::size_t way = 0; const Request& option : group.shape->ways) {
      if (!gaps_.fits(index, way++, problem_.jobs[job].limit) || !state_.is_allowed(job, option)) continue;
      const Room& room = state_.nodes(view).room_for(option);
      allowed_ = room.nodes;
      planner_.map().keep_free_until(planner_.end_in_map(state_.now() + state_.planned_time(job, option)), allowed_);
      if (room.holds_on(allowed_, option.pieces) && state_.fits_on(job, option, room, allowed_)) return &option;
    }
    if (view == group.view) return nullptr;
  }
}

bool BackfillCycle::skip_if_tested_enough(QueueWalk& walk) {
  const JobIndex job = walk.job();
  if (problem_.array_of(job) != 0 && blocked_of_array_[problem_.array_of(job)] >= timers_.bf_max_job_array_resv) {
    walk.skip_array();
    return true;
  }
  if (timers_.bf_max_job_user == 0 || ++tested_of_user_[state_.priorities().user_of(job)] <= timers_.bf_max_job_user)
    return false;
  walk.skip_lane();
  return true;
}

bool BackfillCycle::reserve_next() {
  if (!planner_.reserve_for(blocked_[reserved_++])) return false;
  gaps_.shorten();
  return true;
}

bool BackfillCycle::block(QueueWalk& walk) {
  // The first few reservations usually end a cycle. In a deep queue, the others wait until the walk comes to a job that
  // could otherwise start now, since it may never come to one.
  constexpr std::size_t kEagerReservations = 8;
  const JobIndex job = walk.job();
  const Seconds limit = problem_.jobs[job].limit;
  const std::uint32_t group = state_.queue().group_of(job);
  if (tests_all_ && planner_.is_beyond_window(state_.queue().group(group), limit) && !gaps_.fits(group, limit)) {
    walk.skip_longer_than(limit * (1 - std::numeric_limits<double>::epsilon() / 2));
    return true;
  }
  if (problem_.array_of(job) != 0) ++blocked_of_array_[problem_.array_of(job)];
  if (!no_reserve_[problem_.owner_of(job)]) {
    blocked_.push_back(job);
    if ((tests_all_ || reserved_ < kEagerReservations) && reserve_next() && !gaps_.any_may_start()) return false;
  }
  walk.next();
  return true;
}

bool BackfillCycle::test(QueueWalk& walk) {
  const JobIndex job = walk.job();
  const Request* option = option_to_start_now(job);
  while (option != nullptr && reserved_ < blocked_.size()) {
    if (!reserve_next()) continue;
    if (!gaps_.any_may_start()) return false;
    option = option_to_start_now(job);
  }
  if (option == nullptr) return block(walk);
  const std::uint64_t changes = state_.changes();
  const bool starts = state_.try_start(job, *option, allowed_) ||
                      state_.try_preempt(job, *option, allowed_) == SchedulerState::Preempting::kStarted;
  started_ |= starts;
  if (state_.changes() != changes) {
    planner_.forget_running_jobs();
    gaps_.reset();
    if (!gaps_.any_may_start()) return false;
  }
  if (!starts) return block(walk);
  walk.next();
  return true;
}

bool BackfillCycle::run() {
  if (!state_.any_fits_now()) return false;
  planner_.begin_cycle();
  gaps_.reset();
  if (!gaps_.any_may_start()) return false;
  blocked_.clear();
  reserved_ = 0;
  for (auto* counts : {&tested_of_user_, &blocked_of_array_}) {
    if (!counts->empty()) counts->clear();
  }
  tests_all_ = skips_are_harmless_ && std::cmp_less_equal(state_.queue().size(), timers_.bf_max_job_test);
  started_ = false;
  int tested = 0;
  for (QueueWalk& walk = state_.walk(); !walk.done() && tested < timers_.bf_max_job_test;) {
    if ((state_.has_caps() && state_.skip_if_capped(walk)) || skip_if_tested_enough(walk)) continue;
    ++tested;
    if (!test(walk)) break;
  }
  return started_;
}

}  // namespace rackcast
