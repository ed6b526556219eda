// The parts of `SchedulerState` that stop a job before its end: preemption, outages and node failures.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "simcore/scheduling/job_run.hpp"
#include "simcore/scheduling/scheduler_state.hpp"

namespace rackcast {

void SchedulerState::make_preemptible(std::uint32_t ticket, bool is_preemptible) {
  Running& run = running_[ticket];
  if (rules_.treatment_of(problem_.owner_of(run.job)).mode == PreemptMode::kOff) return;
  change_views(run, 1, 1);
  run.is_preemptible = is_preemptible;
  change_views(run, 1, -1);
}

void SchedulerState::find_preemptible(std::uint32_t view, const NodeSet& allowed, std::vector<Preemptible>& leaving,
                                      std::vector<Preemptible>& candidates) const {
  for (const auto& [deadline, ticket] : deadlines_) {
    const Running& run = running_[ticket];
    if (!run.is_preemptible || !rules_.preempts(view, problem_.owner_of(run.job))) continue;
    Preemptible job{ticket};
    for (Slice slice : run.slices) {
      slice.size -= held_in(view, run, slice);
      if (allowed.has(slice.node)) job.freed.push_back(slice);
    }
    if (!job.freed.empty()) (run.is_leaving ? leaving : candidates).push_back(std::move(job));
  }
  std::ranges::sort(candidates, {}, [&](const Preemptible& job) {
    const Running& run = running_[job.ticket];
    const double youth = problem_.config.preemption.youngest_first ? -run.start.value() : 0;
    return std::tuple(youth, rules_.treatment_of(problem_.owner_of(run.job)).rank, run.slices.size(), run.job);
  });
}

SchedulerState::Preempting SchedulerState::try_preempt(JobIndex job, const NodeSet& open) {
  if (view_of(job) == 0) return Preempting::kImpossible;
  for (const Request& option : problem_.shape_of(job).ways) {
    if (const Preempting result = try_preempt(job, option, open); result != Preempting::kImpossible) return result;
  }
  return Preempting::kImpossible;
}

SchedulerState::Preempting SchedulerState::try_preempt(JobIndex job, const Request& option, const NodeSet& open) {
  const std::uint32_t view = view_of(job);
  const Room& room = views_[view].room_for(option);
  if (view == 0 || has_reservation(job) || room.total < option.pieces || !is_allowed(job, option))
    return Preempting::kImpossible;
  NodeSet allowed = room.nodes;
  allowed.keep(open);
  if (!fits_on(job, option, room, allowed)) return Preempting::kImpossible;
  if (const auto next = may_preempt_at_.find(job); next != may_preempt_at_.end() && now_ < next->second)
    return Preempting::kUnderWay;

  std::vector<Preemptible> leaving;
  std::vector<Preemptible> candidates;
  find_preemptible(view, allowed, leaving, candidates);
  const auto victims =
      choose_victims(problem_.pieces[option.piece], option, allowed, nodes(), leaving, std::move(candidates));
  if (!victims) return Preempting::kImpossible;
  if (victims->empty()) return Preempting::kUnderWay;
  bool any_must_leave = false;
  for (const std::uint32_t ticket : *victims) {
    Running& run = running_[ticket];
    const PreemptionRules::Treatment& treatment = rules_.treatment_of(problem_.owner_of(run.job));
    if (treatment.mode == PreemptMode::kSuspend) continue;
    any_must_leave = run.is_leaving = true;
    timed_.push({now_ + treatment.grace_time, TimedEvent::Kind::kEndOfGrace, ticket, run.serial});
  }
  if (any_must_leave) {
    if (problem_.config.policy == PolicyKind::kBackfill || problem_.config.policy == PolicyKind::kBuiltin)
      timed_.push({may_preempt_at_[job] = now_ + problem_.config.preemption.retry_delay, TimedEvent::Kind::kRetry});
    return Preempting::kUnderWay;
  }
  if (!leaving.empty()) return Preempting::kUnderWay;  // jobs are suspended only when the preemptor can start at once
  for (const std::uint32_t ticket : *victims) suspend(ticket);
  if (try_start(job, option, allowed)) return Preempting::kStarted;
  resume_suspended();
  return Preempting::kImpossible;
}

void SchedulerState::interrupt(std::uint32_t ticket, SegmentEnd cause) {
  Running& run = running_[ticket];
  const JobIndex job = run.job;
  const Outcome& outcome = outcomes_[job];
  catch_up();
  const std::optional<Seconds> left = execution_.stop(ticket);
  run.is_abandoned = !left;
  end_run(run, cause == SegmentEnd::kSuspended);

  const Seconds to_do = work_left(job);
  Resumption& resumption =
      resumptions_.try_emplace(job, Resumption{.ready = problem_.jobs[job].ready + outcome.held}).first->second;
  const Seconds spent = std::clamp(left ? run.work - *left : now_ - run.start, Seconds{}, run.work);
  const Seconds restart = std::min(spent, resumption.restart);
  const Seconds advanced = spent - restart;
  Seconds lost(std::fmod(advanced.value(), option_of(job).checkpoint_interval.value()));
  if (cause != SegmentEnd::kNodeFailed && problem_.requeued_jobs_resume)
    lost = *problem_.requeued_jobs_resume ? Seconds{} : advanced;
  if (cause == SegmentEnd::kSuspended) lost = {};
  const Seconds kept = advanced > lost ? to_do * ((advanced - lost) / (run.work - resumption.restart)) : Seconds{};
  segments_.push_back(
      {job, outcome.way, resumption.ready, run.start, now_, kept, lost, restart, outcome.crossing, cause});
  resumption.done += kept;
  resumption.restart = cause == SegmentEnd::kNodeFailed ? problem_.failures.value_or(Failures{}).restart : Seconds{};
  resumption.ready = now_;
  if (cause == SegmentEnd::kNodeFailed && ++resumption.failures == kMostFailures) refuse_endless_job();
}

void SchedulerState::requeue(JobIndex job, Seconds delay) {
  timed_.push({resumptions_.at(job).ready = now_ + delay, TimedEvent::Kind::kRequeue, job});
}

void SchedulerState::evict(std::uint32_t ticket) {
  const JobIndex job = running_[ticket].job;
  if (rules_.treatment_of(problem_.owner_of(job)).mode == PreemptMode::kCancel) {
    interrupt(ticket, SegmentEnd::kCancelled);
    running_[ticket].is_last_run = true;
    resumptions_.erase(job);
  } else {
    interrupt(ticket, SegmentEnd::kRequeued);
    requeue(job, problem_.config.preemption.requeue_delay);
  }
}

void SchedulerState::suspend(std::uint32_t ticket) {
  interrupt(ticket, SegmentEnd::kSuspended);
  const Running run = running_[ticket];
  drop(ticket);
  std::vector<Slice> kept = run.slices;
  for (Slice& slice : kept) slice.size = rules_.kept_of(slice.size, problem_.owner_of(run.job));
  suspended_.push_back({hold(run.job, kept, run.deadline), run.slices, run.deadline - now_});
}

void SchedulerState::resume_suspended() {
  std::erase_if(suspended_, [&](const Suspended& job) {
    const auto has_cores = [&](const Slice& slice) { return nodes().free()[slice.node].cpu >= slice.size.cpu; };
    if (!std::ranges::all_of(job.slices, has_cores)) return false;
    const JobIndex index = running_[job.ticket].job;
    drop(job.ticket);
    begin_run(index, option_of(index), job.slices, now_ + job.limit_left);
    return true;
  });
}

void SchedulerState::close_nodes(const std::vector<std::uint32_t>& nodes, Seconds until, Notice notice) {
  const bool is_announced = notice == Notice::kMaintenance || notice == Notice::kReservation;
  // Taking more than a node has leaves it no room, whatever still runs there and however small a job is.
  std::vector<Slice> slices;
  for (const std::uint32_t node : nodes) {
    slices.push_back({node, problem_.nodes[node]});
    slices.back().size += {1, 1, 1};
  }
  timed_.push({std::max(now_, until), TimedEvent::Kind::kRelease,
               hold(kNoJob, slices, is_announced ? until : kNever, notice == Notice::kReservation)});
}

void SchedulerState::begin_outage() {
  const Outage& outage = calendar_.begin_outage();
  std::vector<std::uint32_t> closed;
  for (std::uint32_t node = 0; node < problem_.nodes.size(); ++node) {
    if (!outage.spared.has(node)) closed.push_back(node);
  }
  close_nodes(closed, outage.end, outage.notice);
}

void SchedulerState::fail_node() {
  const std::uint32_t node = calendar_.take_failure();
  close_nodes({node}, now_ + problem_.failures.value_or(Failures{}).repair, Notice::kNone);
  for (std::uint32_t ticket = 0; ticket < running_.size(); ++ticket) {
    if (!running_[ticket].is_active || std::ranges::count(running_[ticket].slices, node, &Slice::node) == 0) continue;
    interrupt(ticket, SegmentEnd::kNodeFailed);
    requeue(running_[ticket].job, {});
    release(ticket);
  }
}

}  // namespace rackcast
