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

JobQueue::JobQueue(const Problem& problem) : problem_(problem), lane_queues_(problem.lanes.size()) {}

void JobQueue::push(JobIndex job) {
  const std::uint32_t lane = problem_.jobs[job].lane;
  LaneQueue& pending = lane_queues_[lane];
  if (pending.jobs.size() == pending.capacity()) pending.compact();
  pending.set(pending.jobs.size(), problem_.jobs[job].limit);
  pending.jobs.push_back(job);
  if (pending.waiting++ > 0) return;
  pending.place_in_active = active_.size();
  active_.push_back(lane);
}

void JobQueue::remove(JobIndex job) {
  LaneQueue& pending = lane_queues_[problem_.jobs[job].lane];
  if (--pending.waiting > 0) {
    pending.set(static_cast<std::size_t>(std::ranges::lower_bound(pending.jobs, job) - pending.jobs.begin()), kNever);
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
  const JobQueue::LaneQueue& pending = queue_.lane_queues_[queue_.problem_.jobs[job()].lane];
  const std::size_t position = pending.find(heap_.front().position + 1, longest);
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
