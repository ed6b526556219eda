#include "simcore/scheduling/backfill.hpp"

#include <algorithm>
#include <utility>

namespace rackcast {

BackfillCycle::BackfillCycle(SchedulerState& state)
    : state_(state),
      problem_(state.problem()),
      timers_(problem_.config.timers),
      planner_(state),
      tested_of_user_(problem_.owners.size()) {
  for (const Owner& owner : problem_.owners)
    no_reserve_.push_back(rules_named(problem_.config.qos, owner.qos).no_reserve);
  for (std::uint32_t group = 0; group < state.queue().group_count(); ++group) {
    std::vector<Gap>& gaps = gaps_.emplace_back();
    for (const Request& option : state.queue().group(group).shape->ways) gaps.push_back({state.stretch(option)});
  }
}

Seconds BackfillCycle::end_of_gap(const JobQueue::Group& group, const Request& option) {
  Seconds end = planner_.map().free_until(state_.nodes().room_for(option), option.pieces);
  if (group.view != 0)
    end = std::max(end, planner_.map().free_until(state_.nodes(group.view).room_for(option), option.pieces));
  return end;
}

inline bool BackfillCycle::fits_gap(std::uint32_t group, std::size_t way, Seconds limit) {
  Gap& gap = gaps_[group][way];
  if (std::exchange(gap.version, version_) != version_) {
    const JobQueue::Group& jobs = state_.queue().group(group);
    gap.end = end_of_gap(jobs, jobs.shape->ways[way]);
  }
  return planner_.end_in_map(state_.now() + limit * gap.stretch) <= gap.end;
}

bool BackfillCycle::any_may_start() {
  const JobQueue& queue = state_.queue();
  for (; hopeful_group_ < queue.groups().size(); ++hopeful_group_, hopeful_lane_ = 0) {
    const std::uint32_t index = queue.groups()[hopeful_group_];
    const JobQueue::Group& group = queue.group(index);
    const std::vector<Request>& options = group.shape->ways;
    bool has_gap = false;
    for (std::size_t way = 0; way < options.size() && !has_gap; ++way) has_gap = fits_gap(index, way, {});
    for (; has_gap && hopeful_lane_ < group.lanes.size(); ++hopeful_lane_) {
      const std::uint32_t lane = group.lanes[hopeful_lane_];
      const Seconds limit = queue.shortest_in(lane);
      for (std::size_t way = 0; way < options.size(); ++way) {
        if (fits_gap(index, way, limit) &&
            (!state_.has_caps() || limit <= state_.longest_allowed(queue.head_of(lane), options[way])))
          return true;
      }
    }
  }
  return false;
}

const Request* BackfillCycle::option_to_start_now(JobIndex job) {
  const std::uint32_t index = state_.queue().group_of(job);
  const JobQueue::Group& group = state_.queue().group(index);
  for (std::uint32_t view = 0;; view = group.view) {
    for (std::size_t way = 0; way < group.shape->ways.size(); ++way) {
      const Request& option = group.shape->ways[way];
      if (!fits_gap(index, way, problem_.jobs[job].limit) || !state_.is_allowed(job, option)) continue;
      const Room& room = state_.nodes(view).room_for(option);
      allowed_ = room.nodes;
      planner_.map().keep_free_until(planner_.end_in_map(state_.now() + state_.planned_time(job, option)), allowed_);
      if (room.holds_on(allowed_, option.pieces) && state_.fits_on(job, option, room, allowed_)) return &option;
    }
    if (view == group.view) return nullptr;
  }
}

int& BackfillCycle::count_in(std::vector<Count>& counts, std::size_t index) const {
  if (counts[index].cycle != cycle_) counts[index] = {cycle_, 0};
  return counts[index].value;
}

bool BackfillCycle::skip_if_tested_enough(QueueWalk& walk) {
  const JobIndex job = walk.job();
  if (problem_.array_of(job) != 0 && blocked_of_array_[problem_.array_of(job)] >= timers_.bf_max_job_array_resv) {
    walk.skip_array();
    return true;
  }
  if (timers_.bf_max_job_user == 0 ||
      ++count_in(tested_of_user_, state_.priorities().user_of(job)) <= timers_.bf_max_job_user)
    return false;
  walk.skip_lane();
  return true;
}

bool BackfillCycle::reserve_next() {
  if (!planner_.reserve_for(blocked_[reserved_++])) return false;
  ++version_;
  return true;
}

bool BackfillCycle::run() {
  // The first few reservations usually end a cycle. The others matter only if the walk comes to a job that could
  // otherwise start now, so they wait until it does.
  constexpr std::size_t kEagerReservations = 8;
  if (!state_.any_fits_now()) return false;
  planner_.begin_cycle();
  ++cycle_;
  ++version_;
  hopeful_group_ = hopeful_lane_ = reserved_ = 0;
  if (!any_may_start()) return false;
  blocked_.clear();
  if (!blocked_of_array_.empty()) blocked_of_array_.clear();

  bool started = false;
  int tested = 0;
  for (QueueWalk& walk = state_.walk(); !walk.done() && tested < timers_.bf_max_job_test;) {
    if (state_.skip_if_capped(walk) || skip_if_tested_enough(walk)) continue;
    const JobIndex job = walk.job();
    ++tested;
    const Request* option = option_to_start_now(job);
    while (option != nullptr && reserved_ < blocked_.size()) {
      if (!reserve_next()) continue;
      if (!any_may_start()) return started;
      option = option_to_start_now(job);
    }
    const std::uint64_t changes = state_.changes();
    const bool starts =
        option != nullptr && (state_.try_start(job, *option, allowed_) ||
                              state_.try_preempt(job, *option, allowed_) == SchedulerState::Preempting::kStarted);
    if (state_.changes() != changes) {
      started |= starts;
      planner_.forget_running_jobs();
      ++version_;
      hopeful_group_ = hopeful_lane_ = 0;
      if (!any_may_start()) break;
    }
    if (!starts) {
      if (problem_.array_of(job) != 0) ++blocked_of_array_[problem_.array_of(job)];
      if (!no_reserve_[problem_.owner_of(job)]) blocked_.push_back(job);
      if (reserved_ < std::min(blocked_.size(), kEagerReservations) && reserve_next() && !any_may_start()) break;
    }
    walk.next();
  }
  return started;
}

}  // namespace rackcast
