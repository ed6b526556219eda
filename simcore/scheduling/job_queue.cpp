#include "simcore/scheduling/job_queue.hpp"

#include <algorithm>
#include <bit>

namespace rackcast {
namespace {

constexpr Seconds kAnyLimit{std::numeric_limits<double>::max()};

}  // namespace

void JobQueue::Line::set(std::size_t position, Seconds limit) {
  std::size_t at = capacity() + position;
  shortest[at] = limit;
  for (at /= 2; at > 0; at /= 2) shortest[at] = std::min(shortest[2 * at], shortest[2 * at + 1]);
}

std::size_t JobQueue::Line::find(std::size_t position, Seconds longest) const {
  if (position >= jobs.size()) return jobs.size();
  std::size_t at = capacity() + position;
  while (shortest[at] > longest) {
    at >>= static_cast<unsigned>(std::countr_one(at));  // up, out of every half that ends here
    if (at == 0) return jobs.size();
    ++at;
  }
  while (at < capacity()) at = shortest[2 * at] <= longest ? 2 * at : 2 * at + 1;
  return at - capacity();
}

void JobQueue::Line::make_room() {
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

JobQueue::JobQueue(const Problem& problem) : problem_(problem), lines_(problem.lanes.size()) {}

void JobQueue::push(JobIndex job) {
  const std::uint32_t lane = problem_.jobs[job].lane;
  Line& line = lines_[lane];
  if (line.jobs.size() == line.capacity()) line.make_room();
  line.set(line.jobs.size(), problem_.jobs[job].limit);
  line.jobs.push_back(job);
  if (line.waiting++ > 0) return;
  line.place_in_active = active_.size();
  active_.push_back(lane);
}

void JobQueue::remove(JobIndex job) {
  Line& line = lines_[problem_.jobs[job].lane];
  if (--line.waiting > 0) {
    line.set(static_cast<std::size_t>(std::ranges::lower_bound(line.jobs, job) - line.jobs.begin()), kNever);
    line.head = line.find(line.head, kAnyLimit);
    return;
  }
  line.jobs.clear();
  line.shortest.resize(2);
  line.shortest[0] = line.shortest[1] = kNever;
  line.head = 0;
  active_[line.place_in_active] = active_.back();
  lines_[active_.back()].place_in_active = line.place_in_active;
  active_.pop_back();
}

void QueueWalk::restart() {
  heap_.clear();
  for (const std::uint32_t lane : queue_.active_) {
    const JobQueue::Line& line = queue_.lines_[lane];
    const JobIndex job = line.jobs[line.head];
    // A lane that waits alone needs no priority, which under fair share is costly to work out.
    heap_.push_back({queue_.active_.size() == 1 ? 0 : priorities_.of(job), job, static_cast<std::uint32_t>(line.head)});
  }
  std::make_heap(heap_.begin(), heap_.end());
}

void QueueWalk::next() { skip_longer_than(kAnyLimit); }

void QueueWalk::skip_longer_than(Seconds longest) {
  const JobQueue::Line& line = queue_.lines_[queue_.problem_.jobs[job()].lane];
  const std::size_t position = line.find(heap_.front().position + 1, longest);
  skip_lane();
  if (position == line.jobs.size()) return;
  heap_.push_back({heap_.empty() ? 0 : priorities_.of(line.jobs[position]), line.jobs[position],
                   static_cast<std::uint32_t>(position)});
  std::push_heap(heap_.begin(), heap_.end());
}

void QueueWalk::skip_lane() {
  std::pop_heap(heap_.begin(), heap_.end());
  heap_.pop_back();
}

}  // namespace rackcast
