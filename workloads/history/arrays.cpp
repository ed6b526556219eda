#include <algorithm>
#include <map>
#include <tuple>

#include "hardware_db/support/text.hpp"
#include "workloads/history/reconstruct.hpp"

namespace rackcast {
namespace {

/// Returns the array's part of a task's id, such as 12 of Slurm's 12_3 or of PBS's 12[3].server, or else nothing.
std::string_view array_part(std::string_view id) {
  const auto mark = static_cast<std::size_t>(std::ranges::find_if_not(id, is_digit) - id.begin());
  const bool is_task =
      mark > 0 && mark + 1 < id.size() && (id[mark] == '_' || id[mark] == '[') && is_digit(id[mark + 1]);
  return is_task ? id.substr(0, mark) : std::string_view{};
}

/// Returns the most tasks that ran at once, or 0 if the log has no believable starts.
int most_at_once(const Trace& trace, const std::vector<std::uint32_t>& tasks, const std::vector<Seconds>& ends) {
  std::vector<std::pair<Seconds, int>> changes;
  for (const std::uint32_t task : tasks) {
    const Seconds start = ends[task] - trace.jobs[task].runtime;
    if (ends[task] == kNever || start + kSameMoment < trace.jobs[task].eligible) return 0;
    changes.insert(changes.end(), {{start, 1}, {ends[task], -1}});
  }
  std::ranges::sort(changes, {}, [](const auto& change) { return std::pair(change.first.value(), change.second); });
  int running = 0;
  int most = 0;
  for (const auto& [time, change] : changes) most = std::max(most, running += change);
  return most;
}

void find_throttle(Trace& trace, const std::vector<std::uint32_t>& tasks, const std::vector<Seconds>& ends) {
  Seconds first_eligible = kNever;
  std::uint16_t throttle = 0;
  std::vector<Seconds> task_ends;
  for (const std::uint32_t task : tasks) {
    first_eligible = std::min(first_eligible, trace.jobs[task].eligible);
    throttle = std::max(throttle, trace.jobs[task].array_throttle);
    task_ends.push_back(ends[task]);
  }
  const auto is_late = [&](std::uint32_t task) { return trace.jobs[task].eligible > first_eligible + kSameMoment; };
  const auto follows_a_task = [&](std::uint32_t task) {
    const Seconds eligible = trace.jobs[task].eligible;
    const auto end = std::ranges::lower_bound(task_ends, eligible - kSlowestRelease);
    return is_late(task) && end != task_ends.end() && *end <= eligible + kSecond;
  };
  const auto late = std::ranges::count_if(tasks, is_late);
  if (late > 0) std::ranges::sort(task_ends);
  // Tasks that each wait for a task of another array are late too, but seldom just after one of their own.
  if (throttle == 0 && late > 0 && !trace.jobs[tasks.front()].was_held &&
      10 * std::ranges::count_if(tasks, follows_a_task) >= 9 * late)
    throttle = static_cast<std::uint16_t>(std::min<int>(most_at_once(trace, tasks, ends), UINT16_MAX));
  if (throttle == 0) return;
  for (const std::uint32_t task : tasks) {
    trace.jobs[task].array_throttle = throttle;
    trace.jobs[task].waited_on_jobs = is_late(task);
  }
}

}  // namespace

void find_arrays(Trace& trace, const std::vector<Seconds>& ends) {
  std::map<std::tuple<std::string_view, Label, Label>, std::size_t> known;
  auto entry = known.end();
  std::vector<std::vector<std::uint32_t>> arrays;
  for (std::uint32_t index = 0; index < trace.jobs.size(); ++index) {
    Job& job = trace.jobs[index];
    const std::string_view id = array_part(job.id);
    if (id.empty()) continue;
    // The tasks of an array usually follow each other.
    if (const std::tuple key(id, job.user, job.cluster); entry == known.end() || entry->first != key)
      entry = known.try_emplace(key, arrays.size()).first;
    (entry->second == arrays.size() ? arrays.emplace_back() : arrays[entry->second]).push_back(index);
    job.array = static_cast<std::uint32_t>(entry->second + 1);
  }
  for (const auto& tasks : arrays) find_throttle(trace, tasks, ends);
}

}  // namespace rackcast
