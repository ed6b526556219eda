#include "simcore/scheduling/backfill.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

namespace rackcast {

BackfillCycle::BackfillCycle(SchedulerState& state)
    : state_(state), problem_(state.problem()), timers_(problem_.config.timers), all_(problem_.nodes.size(), true) {}

bool BackfillCycle::open_throughout(const Room& room, const Request& way, std::size_t stretch, Seconds end) {
  allowed_ = room.nodes;
  // Counting costs far more than intersecting, so it is done after 1, 2, 4 and so on stretches, and at the end.
  bool lost = false;
  for (std::size_t seen = 1;; ++seen) {
    lost |= allowed_.keep(stretches_[stretch].open);
    ++stretch;
    const bool last = stretch == stretches_.size() || stretches_[stretch].begin >= end;
    if (lost && (last || std::has_single_bit(seen))) {
      if (!room.holds_on(allowed_, way.pieces)) return false;
      lost = false;
    }
    if (last) return true;
  }
}

const Request* BackfillCycle::way_to_start_now(JobIndex job) {
  for (const Request& way : problem_.shape_of(job).ways) {
    if (state_.fits_now(way) && state_.is_allowed(job, way) &&
        open_throughout(state_.nodes().room_for(way), way, 0, state_.now() + state_.planned_time(job, way))) {
      return &way;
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
    const Seconds time = std::max(deadline, state_.now() + kSecond);  // one that has overrun may end at any moment
    for (const Slice& slice : state_.running(ticket).slices) {
      releases_.push_back({time, slice.node, future_free_[slice.node] += slice.size});
    }
  }
  return &releases_[index];
}

Seconds BackfillCycle::no_sooner_than(const Request& way, Seconds length) const {
  Seconds bound = state_.now();
  for (const Search& past : searches_) {
    if (past.piece == way.piece && past.pieces <= way.pieces && past.length <= length)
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

Seconds BackfillCycle::earliest_start(const Request& way, Seconds length) {
  const Seconds latest = state_.now() + timers_.bf_window;
  const Seconds bound = no_sooner_than(way, length);
  if (bound > latest) return kNever;
  if (future_.piece != way.piece || future_.time > bound) {
    future_.piece = way.piece;
    future_.released = 0;
    future_.room = state_.nodes().room_for(way);
  }
  std::size_t stretch = 0;
  bool improved = true;
  Seconds time = bound;
  while (time <= latest) {
    for (; stretch + 1 < stretches_.size() && stretches_[stretch + 1].begin <= time; ++stretch) improved = true;
    improved |= look_ahead(time);
    const bool enough = future_.room.total >= way.pieces;
    if (std::exchange(improved, false) && enough && open_throughout(future_.room, way, stretch, time + length)) break;
    const Release* next = release(future_.released);
    time = next != nullptr ? next->time : kNever;
    if (enough && stretch + 1 < stretches_.size()) time = std::min(time, stretches_[stretch + 1].begin);
  }
  if (time > bound) searches_.push_back({way.piece, way.pieces, length, time});
  return time <= latest ? time : kNever;
}

void BackfillCycle::forget_releases() {
  releases_.clear();
  deadlines_read_ = 0;
  future_.time = kNever;
}

std::size_t BackfillCycle::split_at(Seconds time) {
  const auto after = std::ranges::upper_bound(stretches_, time, {}, &Stretch::begin);
  const auto index = static_cast<std::size_t>(after - stretches_.begin());
  if (index == 0) return 0;
  if (stretches_[index - 1].begin == time) return index - 1;
  stretches_.insert(after, {time, stretches_[index - 1].open});
  return index;
}

void BackfillCycle::reserve_for(JobIndex job) {
  Seconds start = kNever;
  Seconds length;
  for (const Request& way : problem_.shape_of(job).ways) {
    if (!state_.is_allowed(job, way)) continue;
    const Seconds planned = state_.planned_time(job, way);
    const Seconds time = earliest_start(way, planned);
    if (time >= start) continue;
    start = time;
    length = planned;
    state_.nodes().choose(way, future_.room, allowed_, slices_);
  }
  if (start == kNever) return;
  const Ticks grid{timers_.bf_resolution, {}};
  const Seconds begin = grid.at_or_before(start);
  const std::size_t first = split_at(begin);
  const std::size_t last =
      std::max(first + 1, split_at(std::max(grid.at_or_before(start + length), begin + grid.period)));
  for (std::size_t stretch = first; stretch < last; ++stretch) {
    for (const Slice& slice : slices_) stretches_[stretch].open.put(slice.node, false);
  }
}

bool BackfillCycle::run() {
  if (!state_.any_fits_now()) return false;
  stretches_.assign(1, {state_.now(), all_});
  forget_releases();
  searches_.clear();
  blocked_.clear();

  // A reservation matters only to a later job that could otherwise start now, so none is made until there is one.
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
    const Request* way = way_to_start_now(job);
    for (; way != nullptr && reserved < blocked_.size(); way = way_to_start_now(job)) reserve_for(blocked_[reserved++]);
    if (way == nullptr) {
      blocked_.push_back(job);
    } else {
      state_.try_start(job, *way, allowed_);
      started = true;
      forget_releases();
      if (!state_.any_fits_now()) break;
    }
    walk.next();
  }
  return started;
}

}  // namespace rackcast
