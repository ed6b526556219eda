#include "simcore/scheduling/reservations/release_forecast.hpp"

#include <algorithm>
#include <utility>

namespace rackcast {

ReleaseForecast::ReleaseForecast(SchedulerState& state)
    : state_(state),
      problem_(state.problem()),
      releases_(state.views() * problem_.pools.size()),
      outlooks_(state.views() * problem_.pieces.size()) {}

void ReleaseForecast::add_batch(Releases& releases, std::uint32_t view, const NodeSet& pool) {
  const Seconds first_window = problem_.config.timers.bf_batch_window;
  const auto& deadlines = state_.deadlines();
  const std::size_t first = releases.list.size();
  Seconds last;
  for (; releases.deadlines_read < deadlines.size(); ++releases.deadlines_read) {
    const auto& [deadline, ticket] = deadlines[releases.deadlines_read];
    const std::size_t before = releases.list.size();
    if (before > first && deadline > releases.base + releases.window) break;
    const SchedulerState::Running& run = state_.running(ticket);
    if (before > first && run.job == kNoJob) break;  // the end of a reservation is planned exactly
    for (const Slice& slice : run.slices) {
      const Resources held = state_.held_in(view, run, slice);
      // Slurm takes a job that could be preempted out of its plan, even if suspending it would not free everything.
      if (pool.has(slice.node) && held == slice.size)
        releases.list.push_back({{}, slice.node, releases.free[slice.node] += held});
    }
    if (releases.list.size() == before) continue;
    last = std::max(deadline, state_.now() + kSecond);  // an overrunning job may end at any moment
    if (first_window == Seconds{} || run.job == kNoJob) {
      releases.base = -1 * kNever;  // it is a batch of its own
    } else {
      if (before == 0 || releases.base == -1 * kNever) {
        releases.base = Ticks{first_window, -1 * problem_.unix_origin}.at_or_before(last) + first_window;
        releases.window = first_window;
      }
      while (deadline > releases.base + releases.window) releases.window += releases.window;
    }
  }
  for (std::size_t index = first; index < releases.list.size(); ++index) releases.list[index].time = last;
}

ReleaseForecast::Outlook& ReleaseForecast::outlook(std::uint32_t view, const Request& option) {
  Outlook& outlook = outlooks_[view * problem_.pieces.size() + option.piece];
  if (std::exchange(outlook.version_, version_) == version_) return outlook;
  outlook.view_ = view;
  outlook.piece_ = &problem_.pieces[option.piece];
  outlook.steps_.clear();
  outlook.taken_ = outlook.releases_read_ = 0;
  outlook.room_ = state_.nodes(view).room_for(option);
  Releases& releases = releases_[view * problem_.pools.size() + outlook.piece_->pool];
  if (std::exchange(releases.version, version_) != version_) {
    releases.list.clear();
    releases.deadlines_read = 0;
    releases.free = state_.nodes(view).free();
  }
  return outlook;
}

bool ReleaseForecast::add_step(Outlook& outlook) {
  const Piece& piece = *outlook.piece_;
  Releases& releases = releases_[outlook.view_ * problem_.pools.size() + piece.pool];
  for (;;) {
    if (outlook.releases_read_ == releases.list.size()) {
      add_batch(releases, outlook.view_, problem_.pools[piece.pool]);
      if (outlook.releases_read_ == releases.list.size()) return false;
    }
    const Release& release = releases.list[outlook.releases_read_++];
    const auto before = static_cast<std::int32_t>(outlook.room_.count_on(release.node));
    const auto after = static_cast<std::int32_t>(piece.count_in(release.free));
    if (after == before) continue;
    outlook.steps_.push_back({release.time, release.node, before, after});
    return true;
  }
}

Seconds ReleaseForecast::move(Outlook& outlook, Seconds time) {
  const std::vector<Outlook::Step>& steps = outlook.steps_;
  std::size_t& taken = outlook.taken_;
  for (; taken > 0 && steps[taken - 1].time > time; --taken)
    outlook.room_.set(steps[taken - 1].node, steps[taken - 1].before);
  for (; taken < steps.size() || add_step(outlook); ++taken) {
    if (steps[taken].time > time) return steps[taken].time;
    outlook.room_.set(steps[taken].node, steps[taken].after);
  }
  return kNever;
}

}  // namespace rackcast
