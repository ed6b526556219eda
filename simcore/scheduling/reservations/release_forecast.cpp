#include "simcore/scheduling/reservations/release_forecast.hpp"

#include <algorithm>
#include <utility>

namespace rackcast {

ReleaseForecast::ReleaseForecast(SchedulerState& state)
    : state_(state),
      problem_(state.problem()),
      batches_(state.views() * problem_.pools.size()),
      outlooks_(state.views() * problem_.pieces.size()),
      updated_in_(problem_.nodes.size()) {
  state.track_tenants();
}

void ReleaseForecast::update_steps(Outlook& outlook) {
  const NodePool& nodes = state_.nodes(outlook.view_);
  const Piece& piece = *outlook.piece_;
  ++updates_;
  added_.clear();
  const auto by_deadline = [](const Outlook::Step& a, const Outlook::Step& b) {
    return SchedulerState::is_before(a.deadline, b.deadline);
  };
  nodes.for_each_changed(std::exchange(outlook.changes_seen_, nodes.changes()), [&](std::uint32_t node) {
    if (std::exchange(updated_in_[node], updates_) == updates_ || !problem_.pools[piece.pool].has(node)) return;
    Resources free = nodes.free()[node];
    auto count = static_cast<std::int32_t>(outlook.room_.count_on(node));
    for (const auto& [deadline, size] : state_.tenants_of(node)) {
      if (count == outlook.room_.most_on_a_node) break;
      if (!is_planned(outlook.view_, deadline.second, {node, size})) continue;
      const auto after = static_cast<std::int32_t>(piece.count_in(free += size));
      if (after != count) added_.push_back({deadline, node, std::exchange(count, after), after});
    }
  });
  std::sort(added_.begin(), added_.end(), by_deadline);
  merged_.clear();
  auto added = added_.begin();
  for (const Outlook::Step& step : outlook.steps_) {
    if (updated_in_[step.node] == updates_) continue;
    for (; added != added_.end() && by_deadline(*added, step); ++added) merged_.push_back(*added);
    merged_.push_back(step);
  }
  for (; added != added_.end(); ++added) merged_.push_back(*added);
  outlook.steps_.swap(merged_);
}

ReleaseForecast::Outlook& ReleaseForecast::outlook(std::uint32_t view, const Request& option) {
  Outlook& outlook = outlooks_[view * problem_.pieces.size() + option.piece];
  if (std::exchange(outlook.version_, version_) == version_) return outlook;
  outlook.view_ = view;
  outlook.piece_ = &problem_.pieces[option.piece];
  outlook.times_.clear();
  outlook.taken_ = outlook.batch_ = 0;
  outlook.room_ = state_.nodes(view).room_for(option);
  update_steps(outlook);
  return outlook;
}

void ReleaseForecast::add_batch(Batches& batches, std::uint32_t view, const NodeSet& pool) {
  const auto& deadlines = state_.deadlines();
  const auto is_outage = [&](const SchedulerState::Deadline& one) { return state_.running(one.second).job == kNoJob; };
  const auto frees_pool = [&](const SchedulerState::Deadline& one) {
    return std::ranges::any_of(state_.running(one.second).slices, [&](const Slice& slice) {
      return pool.has(slice.node) && is_planned(view, one.second, slice);
    });
  };
  const auto unread = deadlines.begin() + static_cast<std::ptrdiff_t>(batches.deadlines_read);
  const auto first = std::find_if(unread, deadlines.end(), frees_pool);
  auto end = first + 1;
  if (is_outage(*first)) {
    batches.base = -1 * kNever;  // the end of a reservation is planned exactly
  } else {
    if (batches.list.empty() || batches.base == -1 * kNever) {
      batches.window = problem_.config.timers.bf_batch_window;
      const Ticks grid{batches.window, -1 * problem_.unix_origin};
      batches.base = grid.at_or_before(planned_end(*first)) + batches.window;
    }
    while (first->first > batches.base + batches.window) batches.window += batches.window;
    end = std::ranges::upper_bound(end, deadlines.end(), batches.base + batches.window, {},
                                   &SchedulerState::Deadline::first);
    if (state_.has_reservation_in_force()) end = std::find_if(first, end, is_outage);
  }
  batches.deadlines_read = static_cast<std::size_t>(end - deadlines.begin());
  const auto last = std::find_if(std::reverse_iterator(end), std::reverse_iterator(first), frees_pool);
  batches.list.push_back({*last, planned_end(*last)});
}

Seconds ReleaseForecast::time_next_step(Outlook& outlook) {
  const SchedulerState::Deadline& deadline = outlook.steps_[outlook.times_.size()].deadline;
  if (problem_.config.timers.bf_batch_window == Seconds{}) return planned_end(deadline);
  Batches& batches = batches_[outlook.view_ * problem_.pools.size() + outlook.piece_->pool];
  if (std::exchange(batches.version, version_) != version_) {
    batches.list.clear();
    batches.deadlines_read = 0;
  }
  for (;; ++outlook.batch_) {
    if (outlook.batch_ == batches.list.size()) add_batch(batches, outlook.view_, problem_.pools[outlook.piece_->pool]);
    const Batch& batch = batches.list[outlook.batch_];
    if (!SchedulerState::is_before(batch.last, deadline)) return batch.time;
  }
}

Seconds ReleaseForecast::move(Outlook& outlook, Seconds time) {
  const std::vector<Outlook::Step>& steps = outlook.steps_;
  std::vector<Seconds>& times = outlook.times_;
  std::size_t taken = outlook.taken_;
  for (; taken > 0 && times[taken - 1] > time; --taken)
    outlook.room_.set(steps[taken - 1].node, steps[taken - 1].before);
  for (; taken < steps.size(); ++taken) {
    if (taken == times.size()) times.push_back(time_next_step(outlook));
    if (times[taken] > time) break;
    outlook.room_.set(steps[taken].node, steps[taken].after);
  }
  outlook.taken_ = taken;
  return taken < steps.size() ? times[taken] : kNever;
}

}  // namespace rackcast
