#include "simcore/scheduling/backfill.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

namespace rackcast {

BackfillCycle::BackfillCycle(SchedulerState& state)
    : state_(state), problem_(state.problem()), timers_(problem_.config.timers), all_(problem_.nodes.size(), true) {
  for (const Owner& owner : problem_.owners)
    no_reserve_.push_back(rules_named(problem_.config.qos, owner.qos).no_reserve);
}

bool BackfillCycle::unreserved_until(const Room& room, const Request& option, std::size_t slot, Seconds end) {
  // In Slurm's own coarse plan, a slot that begins just as the job ends is in its way.
  if (timers_.bf_batch_window > Seconds{}) end += kSecond / 10'000;
  allowed_ = room.nodes;
  // Counting nodes costs far more than intersecting sets, so count only after 1, 2, 4, ... slots and at the end.
  bool lost = false;
  for (std::size_t seen = 1;; ++seen) {
    lost |= allowed_.keep(slots_[slot].unreserved);
    ++slot;
    const bool last = slot == slots_.size() || slots_[slot].begin >= end;
    if (lost && (last || std::has_single_bit(seen))) {
      if (!room.holds_on(allowed_, option.pieces)) return false;
      lost = false;
    }
    if (last) return true;
  }
}

const Request* BackfillCycle::option_to_start_now(JobIndex job) {
  for (std::uint32_t view = 0;; view = state_.view_of(job)) {
    for (const Request& option : problem_.shape_of(job).ways) {
      const Room& room = state_.nodes(view).room_for(option);
      if (room.total >= option.pieces && state_.is_allowed(job, option) &&
          unreserved_until(room, option, 0, state_.now() + state_.planned_time(job, option)) &&
          state_.fits_on(job, option, room, allowed_)) {
        return &option;
      }
    }
    if (view == state_.view_of(job)) return nullptr;
  }
}

void BackfillCycle::add_batch(Forecast& forecast, const NodeSet& pool) {
  const Seconds first_window = timers_.bf_batch_window;
  const auto& deadlines = state_.deadlines();
  const std::size_t first = forecast.releases.size();
  Seconds last;
  for (; forecast.deadlines_read < deadlines.size(); ++forecast.deadlines_read) {
    const auto& [deadline, ticket] = deadlines[forecast.deadlines_read];
    const std::size_t before = forecast.releases.size();
    if (before > first && deadline > forecast.base + forecast.window) break;
    const SchedulerState::Running& run = state_.running(ticket);
    if (before > first && run.job == kNoJob) break;  // the end of a reservation is planned exactly
    for (const Slice& slice : run.slices) {
      const Resources held = state_.held_in(view_, run, slice);
      // Slurm takes a job that could be preempted out of its plan, even if suspending it would not free everything.
      if (pool.has(slice.node) && held == slice.size)
        forecast.releases.push_back({{}, slice.node, forecast.free[slice.node] += held});
    }
    if (forecast.releases.size() == before) continue;
    last = std::max(deadline, state_.now() + kSecond);  // an overrunning job may end at any moment
    if (first_window == Seconds{} || run.job == kNoJob) {
      forecast.base = -1 * kNever;  // it is a batch of its own
    } else {
      if (before == 0 || forecast.base == -1 * kNever) {
        forecast.base = Ticks{first_window, -1 * problem_.unix_origin}.at_or_before(last) + first_window;
        forecast.window = first_window;
      }
      while (deadline > forecast.base + forecast.window) forecast.window += forecast.window;
    }
  }
  for (std::size_t index = first; index < forecast.releases.size(); ++index) forecast.releases[index].time = last;
}

const BackfillCycle::Release* BackfillCycle::release(std::size_t index) {
  const std::uint32_t pool = problem_.pieces[future_.piece].pool;
  if (forecasts_.size() <= view_ * problem_.pools.size()) forecasts_.resize((view_ + 1) * problem_.pools.size());
  Forecast& forecast = forecasts_[view_ * problem_.pools.size() + pool];
  if (std::exchange(forecast.version, version_) != version_) {
    forecast.releases.clear();
    forecast.deadlines_read = 0;
    forecast.free = state_.nodes(view_).free();
  }
  if (index == forecast.releases.size()) add_batch(forecast, problem_.pools[pool]);
  return index < forecast.releases.size() ? &forecast.releases[index] : nullptr;
}

Seconds BackfillCycle::start_lower_bound(const Request& option, Seconds length) const {
  Seconds bound = state_.now();
  for (const Search& past : searches_) {
    if (past.view == view_ && past.piece == option.piece && past.pieces <= option.pieces && past.length <= length)
      bound = std::max(bound, past.start);
  }
  return bound;
}

bool BackfillCycle::look_ahead(Seconds time) {
  const Piece& piece = problem_.pieces[future_.piece];
  const std::int64_t before = future_.room.total;
  for (const Release* next = release(future_.released); next != nullptr && next->time <= time;
       next = release(++future_.released)) {
    future_.room.set(next->node, piece.count_in(next->free));
  }
  future_.time = time;
  return future_.room.total > before;
}

Seconds BackfillCycle::earliest_start(const Request& option, Seconds length) {
  const Seconds latest = state_.now() + timers_.bf_window;
  const Seconds bound = start_lower_bound(option, length);
  if (bound > latest) return kNever;
  if (future_.piece != option.piece || future_.time > bound) {
    future_.piece = option.piece;
    future_.released = 0;
    future_.room = state_.nodes(view_).room_for(option);
  }
  std::size_t slot = 0;
  bool improved = true;
  Seconds time = bound;
  while (time <= latest) {
    for (; slot + 1 < slots_.size() && slots_[slot + 1].begin <= time; ++slot) improved = true;
    improved |= look_ahead(time);
    const bool enough = future_.room.total >= option.pieces;
    if (std::exchange(improved, false) && enough && unreserved_until(future_.room, option, slot, time + length)) break;
    const Release* next = release(future_.released);
    time = next != nullptr ? next->time : kNever;
    if (enough && slot + 1 < slots_.size()) time = std::min(time, slots_[slot + 1].begin);
  }
  if (time > bound) searches_.push_back({view_, option.piece, option.pieces, length, time});
  return time <= latest ? time : kNever;
}

void BackfillCycle::forget_releases() {
  ++version_;
  future_.time = kNever;
}

std::size_t BackfillCycle::split_at(Seconds time) {
  const auto after = std::ranges::upper_bound(slots_, time, {}, &TimeSlot::begin);
  const auto index = static_cast<std::size_t>(after - slots_.begin());
  if (index == 0) return 0;
  if (slots_[index - 1].begin == time) return index - 1;
  slots_.insert(after, {time, slots_[index - 1].unreserved});
  return index;
}

void BackfillCycle::reserve(Seconds begin, Seconds end, const NodeSet& spared) {
  const std::size_t first = split_at(begin);
  const std::size_t last = std::max(first + 1, split_at(end));
  for (std::size_t slot = first; slot < last; ++slot) slots_[slot].unreserved.keep(spared);
}

void BackfillCycle::reserve_for(JobIndex job) {
  if (std::exchange(view_, state_.view_of(job)) != state_.view_of(job)) future_.time = kNever;
  Seconds start = kNever;
  Seconds length;
  for (const Request& option : problem_.shape_of(job).ways) {
    if (!state_.is_allowed(job, option)) continue;
    const Seconds planned = state_.planned_time(job, option);
    const Seconds time = earliest_start(option, planned);
    if (time >= start) continue;
    start = time;
    length = planned;
    state_.nodes().choose(option, future_.room, allowed_, slices_);
  }
  if (start == kNever) return;
  const Ticks grid{timers_.bf_resolution, -1 * problem_.unix_origin};
  const Seconds begin = grid.at_or_before(start);
  spared_ = all_;
  for (const Slice& slice : slices_) spared_.put(slice.node, false);
  reserve(begin, std::max(grid.at_or_before(start + length), begin + grid.period), spared_);
}

void BackfillCycle::begin_cycle() {
  slots_.assign(1, {state_.now(), all_});
  for (const Outage& outage : state_.calendar().upcoming()) {
    if (outage.begin > state_.now() + std::min(2 * timers_.bf_window, problem_.longest_notice)) break;
    if (outage.is_announced()) reserve(outage.begin, outage.end, outage.spared);
  }
  forget_releases();
  searches_.clear();
  blocked_.clear();
  tested_of_user_.clear();
  blocked_of_array_.clear();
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

bool BackfillCycle::run() {
  if (!state_.any_fits_now()) return false;
  begin_cycle();

  // A reservation affects only later jobs that could otherwise start now, so reserve lazily, once there is such a job.
  std::size_t reserved = 0;
  bool started = false;
  int tested = 0;
  for (QueueWalk& walk = state_.walk(); !walk.done() && tested < timers_.bf_max_job_test;) {
    if (state_.skip_if_capped(walk) || skip_if_tested_enough(walk)) continue;
    const JobIndex job = walk.job();
    ++tested;
    const Request* option = option_to_start_now(job);
    for (; option != nullptr && reserved < blocked_.size(); option = option_to_start_now(job))
      reserve_for(blocked_[reserved++]);
    if (option != nullptr && (state_.try_start(job, *option, allowed_) ||
                              state_.try_preempt(job, *option, allowed_) == SchedulerState::Preempting::kStarted)) {
      started = true;
      forget_releases();
      if (!state_.any_fits_now()) break;
    } else {
      if (problem_.array_of(job) != 0) ++blocked_of_array_[problem_.array_of(job)];
      if (!no_reserve_[problem_.owner_of(job)]) blocked_.push_back(job);
    }
    walk.next();
  }
  return started;
}

}  // namespace rackcast
