#include "simcore/scheduling/backfill.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

namespace rackcast {

BackfillCycle::BackfillCycle(SchedulerState& state)
    : state_(state), problem_(state.problem()), timers_(problem_.config.timers), all_(problem_.nodes.size(), true) {}

bool BackfillCycle::unreserved_until(const Room& room, const Request& option, std::size_t slot, Seconds end) {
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
  for (const Request& option : problem_.shape_of(job).ways) {
    if (state_.fits_now(option) && state_.is_allowed(job, option) &&
        unreserved_until(state_.nodes().room_for(option), option, 0, state_.now() + state_.planned_time(job, option))) {
      return &option;
    }
  }
  return nullptr;
}

const BackfillCycle::Release* BackfillCycle::release(std::size_t index) {
  const auto& deadlines = state_.deadlines();
  while (index >= releases_.size()) {
    if (deadlines_read_ == deadlines.size()) return nullptr;
    if (deadlines_read_ == 0) future_free_ = state_.nodes().free();
    const auto& [deadline, ticket] = deadlines[deadlines_read_++];
    const Seconds time = std::max(deadline, state_.now() + kSecond);  // an overrunning job may end at any moment
    for (const Slice& slice : state_.running(ticket).slices) {
      releases_.push_back({time, slice.node, future_free_[slice.node] += slice.size});
    }
  }
  return &releases_[index];
}

Seconds BackfillCycle::start_lower_bound(const Request& option, Seconds length) const {
  Seconds bound = state_.now();
  for (const Search& past : searches_) {
    if (past.piece == option.piece && past.pieces <= option.pieces && past.length <= length)
      bound = std::max(bound, past.start);
  }
  return bound;
}

bool BackfillCycle::look_ahead(Seconds time) {
  const Piece& piece = problem_.pieces[future_.piece];
  const NodeSet& pool = problem_.pools[piece.pool];
  const std::int64_t before = future_.room.total;
  for (const Release* next = release(future_.released); next != nullptr && next->time <= time;
       next = release(++future_.released)) {
    if (pool.has(next->node)) future_.room.set(next->node, piece.count_in(next->free));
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
    future_.room = state_.nodes().room_for(option);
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
  if (time > bound) searches_.push_back({option.piece, option.pieces, length, time});
  return time <= latest ? time : kNever;
}

void BackfillCycle::forget_releases() {
  releases_.clear();
  deadlines_read_ = 0;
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

void BackfillCycle::reserve_for(JobIndex job) {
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
  const Ticks grid{timers_.bf_resolution, {}};
  const Seconds begin = grid.at_or_before(start);
  const std::size_t first = split_at(begin);
  const std::size_t last =
      std::max(first + 1, split_at(std::max(grid.at_or_before(start + length), begin + grid.period)));
  for (std::size_t slot = first; slot < last; ++slot) {
    for (const Slice& slice : slices_) slots_[slot].unreserved.put(slice.node, false);
  }
}

bool BackfillCycle::run() {
  if (!state_.any_fits_now()) return false;
  slots_.assign(1, {state_.now(), all_});
  forget_releases();
  searches_.clear();
  blocked_.clear();

  // A reservation affects only later jobs that could otherwise start now, so reserve lazily, once there is such a job.
  std::size_t reserved = 0;
  std::unordered_map<std::size_t, int> tested_of_user;
  bool started = false;
  int tested = 0;
  for (QueueWalk& walk = state_.walk(); !walk.done() && tested < timers_.bf_max_job_test;) {
    if (state_.skip_if_capped(walk)) continue;
    const JobIndex job = walk.job();
    if (timers_.bf_max_job_user > 0 && ++tested_of_user[state_.priorities().user_of(job)] > timers_.bf_max_job_user) {
      walk.skip_lane();
      continue;
    }
    ++tested;
    const Request* option = option_to_start_now(job);
    for (; option != nullptr && reserved < blocked_.size(); option = option_to_start_now(job))
      reserve_for(blocked_[reserved++]);
    if (option == nullptr) {
      blocked_.push_back(job);
    } else {
      state_.try_start(job, *option, allowed_);
      started = true;
      forget_releases();
      if (!state_.any_fits_now()) break;
    }
    walk.next();
  }
  return started;
}

}  // namespace rackcast
