#include "simcore/scheduling/scheduler_state.hpp"

#include <algorithm>

#include "hardware_db/support/large.hpp"
#include "simcore/scheduling/job_run.hpp"

namespace rackcast {

namespace {

/// Returns the index that std::lower_bound would. The loop is branchless, because its comparisons are unpredictable.
std::ptrdiff_t lower_bound_index(const std::vector<SchedulerState::Deadline>& deadlines,
                                 const SchedulerState::Deadline& one) {
  std::size_t place = 0;
  for (std::size_t left = deadlines.size(); left > 1; left -= left / 2)
    place += left / 2 * static_cast<std::size_t>(deadlines[place + left / 2].first.value() < one.first.value());
  if (place < deadlines.size() && deadlines[place] < one) ++place;
  const auto first = deadlines.begin() + static_cast<std::ptrdiff_t>(place);
  const bool is_tied = first != deadlines.end() && *first < one;
  return (is_tied ? std::lower_bound(first, deadlines.end(), one) : first) - deadlines.begin();
}

}  // namespace

SchedulerState::SchedulerState(const Problem& problem, Execution& execution, Seconds priority_phase)
    : problem_(problem),
      execution_(execution),
      nodes_(problem),
      queue_(problem),
      priorities_(problem, priority_phase),
      caps_(problem),
      walk_(queue_, priorities_) {
  reserve_large(outcomes_, problem.jobs.size());
  outcomes_.resize(problem.jobs.size());
}

QueueWalk& SchedulerState::walk() {
  walk_.restart();
  return walk_;
}

bool SchedulerState::fits_now(const Shape& shape) {
  return std::ranges::any_of(shape.ways, [&](const Request& option) { return fits_now(option); });
}

bool SchedulerState::any_fits_now() {
  return std::ranges::any_of(queue_.lanes(),
                             [&](std::uint32_t lane) { return fits_now(problem_.shapes[problem_.lanes[lane].shape]); });
}

bool SchedulerState::skip_if_capped(QueueWalk& walk) const {
  if (caps_.empty()) return false;
  const JobIndex job = walk.job();
  Seconds longest(-1);
  for (const Request& option : problem_.shape_of(job).ways)
    longest = std::max(longest, caps_.longest_allowed(job, option, now_));
  if (problem_.jobs[job].limit <= longest) return false;
  walk.skip_longer_than(longest);
  return true;
}

Seconds SchedulerState::next_drift() const {
  if (queue_.empty()) return kNever;
  if (caps_.recovers()) return Ticks{problem_.config.priority.calc_period, {}}.after(now_);
  // If nothing is running, only limits can be holding the queue, and reordering it would not help.
  return deadlines_.empty() ? kNever : priorities_.next_change(now_);
}

void SchedulerState::start(JobIndex job, const Request& option, const std::vector<Slice>& slices) {
  if (spare_tickets_.empty()) {
    spare_tickets_.push_back(static_cast<std::uint32_t>(running_.size()));
    running_.emplace_back();
  }
  const std::uint32_t ticket = spare_tickets_.back();
  spare_tickets_.pop_back();
  Running& running = running_[ticket];
  running.job = job;
  running.deadline = now_ + planned_time(job, option);
  running.slices = slices;
  const Deadline deadline{running.deadline, ticket};
  deadlines_.insert(deadlines_.begin() + lower_bound_index(deadlines_, deadline), deadline);

  queue_.remove(job);
  nodes_.take(slices);
  caps_.start(job, option);
  priorities_.charge(job, option, 1, now_);
  outcomes_[job] = {now_, now_, static_cast<std::uint32_t>(&option - problem_.shape_of(job).ways.data()), Fate::kRan};
  const int crossing = place_on_leaves(problem_, option, slices, uplinks_);
  outcomes_[job].crossing = static_cast<std::uint16_t>(crossing);
  const JobRun run = run_of(problem_, job, option, crossing);
  execution_.start(ticket, run.solo + run.lost, option.storage, uplinks_);
}

bool SchedulerState::try_start(JobIndex job, const Request& option, const NodeSet& open) {
  const Room& room = nodes_.room_for(option);
  if (room.total < option.pieces || !is_allowed(job, option)) return false;
  allowed_ = room.nodes;
  if (allowed_.keep(open) && !room.holds_on(allowed_, option.pieces)) return false;
  nodes_.choose(option, room, allowed_, slices_);
  start(job, option, slices_);
  return true;
}

void SchedulerState::set_time(Seconds now) {
  now_ = now;
  priorities_.advance(now);
}

void SchedulerState::admit(JobIndex job) {
  const Shape& shape = problem_.shape_of(job);
  if (std::ranges::any_of(shape.ways, [&](const Request& option) { return caps_.could_ever_allow(job, option); })) {
    queue_.push(job);
  } else {
    outcomes_[job].fate = shape.ways.empty() ? Fate::kTooLarge : Fate::kOverCap;
  }
}

void SchedulerState::send_to_cloud(JobIndex job) {
  if (outcomes_[job].fate == Fate::kWaiting) queue_.remove(job);
  outcomes_[job] = {now_, now_, 0, Fate::kBurst};
}

const Outcome& SchedulerState::finish(std::uint32_t ticket) {
  const JobIndex job = running_[ticket].job;
  Outcome& outcome = outcomes_[job];
  outcome.end = now_;
  const Request& option = problem_.shape_of(job).ways[outcome.way];
  caps_.finish(job, option, now_ - outcome.start, now_);
  priorities_.charge(job, option, -1, now_);
  return outcome;
}

void SchedulerState::release(std::uint32_t ticket) {
  nodes_.give_back(running_[ticket].slices);
  deadlines_.erase(deadlines_.begin() + lower_bound_index(deadlines_, {running_[ticket].deadline, ticket}));
  spare_tickets_.push_back(ticket);
}

}  // namespace rackcast
