#include "simcore/scheduling/job_queue.hpp"

#include <algorithm>
#include <bit>

namespace rackcast {
namespace {

constexpr Seconds kAnyLimit{std::numeric_limits<double>::max()};

}  // namespace

void JobQueue::LaneQueue::set(std::size_t position, Seconds limit) {
  std::size_t at = capacity() + position;
  shortest[at] = limit;
  for (at /= 2; at > 0; at /= 2) shortest[at] = std::min(shortest[2 * at], shortest[2 * at + 1]);
}

std::size_t JobQueue::LaneQueue::find(std::size_t position, Seconds longest) const {
  if (position >= jobs.size()) return jobs.size();
  std::size_t at = capacity() + position;
  while (shortest[at] > longest) {
    at >>= static_cast<unsigned>(std::countr_one(at));  // climb while this is a right child
    if (at == 0) return jobs.size();
    ++at;
  }
  while (at < capacity()) at = shortest[2 * at] <= longest ? 2 * at : 2 * at + 1;
  return at - capacity();
}

void JobQueue::LaneQueue::compact() {
  std::vector<Seconds> tree(2 * std::bit_ceil(2 * waiting + 1), kNever);
  const std::size_t leaves = tree.size() / 2;
  std::size_t kept = 0;
  for (std::size_t position = head; position < jobs.size(); ++position) {
    if (shortest[capacity() + position] == kNever) continue;
    tree[leaves + kept] = shortest[capacity() + position];
    jobs[kept++] = jobs[position];
  }
  for (std::size_t at = leaves - 1; at > 0; --at) tree[at] = std::min(tree[2 * at], tree[2 * at + 1]);
  jobs.resize(kept);
  shortest = std::move(tree);
  head = 0;
}

void JobQueue::LaneQueue::insert(std::size_t position, JobIndex job, Seconds limit) {
  // Jobs move up only as far as the next one that has been removed.
  std::size_t gap = position;
  while (gap < jobs.size() && shortest[capacity() + gap] != kNever) ++gap;
  if (gap == jobs.size()) jobs.emplace_back();
  for (; gap > position; --gap) {
    jobs[gap] = jobs[gap - 1];
    set(gap, shortest[capacity() + gap - 1]);
  }
  jobs[position] = job;
  set(position, limit);
  head = std::min(head, position);
}

JobQueue::JobQueue(const Problem& problem) : problem_(problem), lane_queues_(problem.lanes.size()) {
  if (problem.config.priority.age > 0) positions_.resize(problem.jobs.size());
}

std::size_t JobQueue::position_of(const LaneQueue& lane, JobIndex job) const {
  if (!positions_.empty()) return positions_[job];
  return static_cast<std::size_t>(std::ranges::lower_bound(lane.jobs, job) - lane.jobs.begin());
}

void JobQueue::push(JobIndex job) {
  const std::uint32_t lane = problem_.jobs[job].lane;
  LaneQueue& pending = lane_queues_[lane];
  if (pending.jobs.size() == pending.capacity()) {
    pending.compact();
    for (std::uint32_t at = 0; at < pending.jobs.size() && !positions_.empty(); ++at) positions_[pending.jobs[at]] = at;
  }
  if (!positions_.empty()) positions_[job] = static_cast<std::uint32_t>(pending.jobs.size());
  const bool is_last = pending.jobs.empty() || (positions_.empty() && pending.jobs.back() < job);
  std::size_t position = is_last ? pending.jobs.size() : position_of(pending, job);
  if (positions_.empty() && position > 0 && pending.shortest[pending.capacity() + position - 1] == kNever &&
      position < pending.jobs.size() && pending.jobs[position] != job)
    --position;  // the place of a removed job is free, and taking it keeps the order
  pending.insert(position, job, problem_.jobs[job].limit);
  if (pending.waiting++ > 0) return;
  pending.place_in_active = active_.size();
  active_.push_back(lane);
}

void JobQueue::remove(JobIndex job) {
  LaneQueue& pending = lane_queues_[problem_.jobs[job].lane];
  if (--pending.waiting > 0) {
    pending.set(position_of(pending, job), kNever);
    pending.head = pending.find(pending.head, kAnyLimit);
    return;
  }
  pending.jobs.clear();
  pending.shortest.resize(2);
  pending.shortest[0] = pending.shortest[1] = kNever;
  pending.head = 0;
  active_[pending.place_in_active] = active_.back();
  lane_queues_[active_.back()].place_in_active = pending.place_in_active;
  active_.pop_back();
}

void QueueWalk::restart() {
  heap_.clear();
  for (const std::uint32_t lane : queue_.active_) {
    const JobQueue::LaneQueue& pending = queue_.lane_queues_[lane];
    const JobIndex job = pending.jobs[pending.head];
    // With only one lane there is nothing to order, so skip the priority, which is costly under fair-share.
    heap_.push_back(
        {queue_.active_.size() == 1 ? 0 : priorities_.of(job), job, static_cast<std::uint32_t>(pending.head)});
  }
  std::make_heap(heap_.begin(), heap_.end());
}

void QueueWalk::next() { skip_longer_than(kAnyLimit); }

void QueueWalk::skip_longer_than(Seconds longest) {
  move_to(queue_.lane_queues_[queue_.problem_.jobs[job()].lane].find(heap_.front().position + 1, longest));
}

void QueueWalk::skip_array() {
  const Problem& problem = queue_.problem_;
  const JobQueue::LaneQueue& pending = queue_.lane_queues_[problem.jobs[job()].lane];
  const auto is_task = [&, array = problem.array_of(job())](JobIndex other) {
    return problem.array_of(other) == array;
  };
  // Long strides assume that the jobs between two tasks are tasks too, as they are when an array is queued at once.
  std::size_t last = heap_.front().position;
  for (std::size_t stride = std::bit_floor(pending.jobs.size()); stride > 0; stride /= 2) {
    if (last + stride < pending.jobs.size() && is_task(pending.jobs[last + stride])) last += stride;
  }
  move_to(pending.find(last + 1, kAnyLimit));
}

void QueueWalk::move_to(std::size_t position) {
  const JobQueue::LaneQueue& pending = queue_.lane_queues_[queue_.problem_.jobs[job()].lane];
  skip_lane();
  if (position == pending.jobs.size()) return;
  heap_.push_back({heap_.empty() ? 0 : priorities_.of(pending.jobs[position]), pending.jobs[position],
                   static_cast<std::uint32_t>(position)});
  std::push_heap(heap_.begin(), heap_.end());
}

void QueueWalk::skip_lane() {
  std::pop_heap(heap_.begin(), heap_.end());
  heap_.pop_back();
}

}  // namespace rackcast
