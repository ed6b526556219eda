#include <algorithm>
#include <charconv>
#include <map>
#include <tuple>
#include <unordered_map>

#include "hardware_db/support/text.hpp"
#include "workloads/history/reconstruct.hpp"

namespace rackcast {
namespace {

using Indices = std::vector<std::uint32_t>;

class DependencyFinder {
 public:
  DependencyFinder(Trace& trace, const std::vector<Seconds>& ends) : trace_(trace), jobs_(trace.jobs), ends_(ends) {
    const bool any_stated = std::ranges::any_of(jobs_, [](const Job& job) { return job.dependency != 0; });
    for (std::uint32_t index = 0; index < jobs_.size(); ++index) {
      const Job& job = jobs_[index];
      if (job.user != 0 && ends[index] != kNever) ends_by_user_[job.user].push_back(index);
      if (job.array != 0) {
        ++tasks_[job.array];
        Seconds& last = array_ends_.try_emplace(job.array, ends[index]).first->second;
        last = std::max(last, ends[index]);
      }
      if (job.ended != RunEnd::kOwn) first_submits_.try_emplace(job.id, job.submit);
      if (!any_stated) continue;
      by_id_[job.id].push_back(index);
      if (job.array != 0) by_id_[split_once(job.id, '_').first].push_back(index);
    }
    const auto end_of = [&](std::uint32_t index) { return ends[index]; };
    for (auto& [user, indices] : ends_by_user_) std::ranges::stable_sort(indices, {}, end_of);
    for (auto& [id, indices] : by_id_) std::ranges::stable_sort(indices, std::greater<>(), end_of);
  }

  void find() {
    std::map<std::pair<Label, Label>, std::uint32_t> last_with_name;
    for (std::uint32_t index = 0; index < jobs_.size(); ++index) {
      Job& job = jobs_[index];
      Indices predecessors = job.dependency != 0 ? stated_for(index) : Indices{};
      if (job.name != 0 && contains(trace_.labels[job.dependency], "singleton")) {
        const auto [last, added] = last_with_name.try_emplace({job.user, job.name}, index);
        if (!added && precedes(last->second, index)) predecessors.push_back(last->second);
        last->second = index;
      }
      const auto explains_hold = [&](std::uint32_t other) { return job.eligible <= ends_[other] + kSlowestRelease; };
      job.waited_on_jobs = job.waited_on_jobs || std::ranges::any_of(predecessors, explains_hold);
      if (const auto inferred =
              !job.waited_on_jobs && !job.was_held && is_held(job) ? inferred_for(index) : std::nullopt) {
        predecessors.push_back(*inferred);
        job.waited_on_jobs = true;
      }
      for (const std::uint32_t predecessor : predecessors) trace_.dependencies.push_back({index, predecessor});
    }
  }

  [[nodiscard]] static bool is_held(const Job& job) { return job.eligible > job.submit + kSameMoment; }

 private:
  /// Orders jobs as they were first submitted. Dependencies follow this order, so they cannot form a cycle.
  [[nodiscard]] auto place_of(std::uint32_t index) const {
    const std::string& id = jobs_[index].id;
    std::uint64_t number = 0;
    std::from_chars(id.data(), id.data() + id.size(), number);
    // Slurm reuses ids, but not within weeks.
    const auto first = first_submits_.find(id);
    const bool is_rerun = first != first_submits_.end() && jobs_[index].submit - first->second < 4 * kWeek;
    return std::tuple((is_rerun ? first->second : jobs_[index].submit).value(), number, index);
  }
  [[nodiscard]] bool precedes(std::uint32_t other, std::uint32_t index) const {
    return (jobs_[index].array == 0 || jobs_[other].array != jobs_[index].array) && place_of(other) < place_of(index);
  }

  /// Adds the job or the tasks with that id. Between two large arrays, the tasks that ended last stand for the others.
  void add_named(std::string_view id, std::uint32_t index, Indices& found) const {
    constexpr std::size_t kMostPerArray = 10'000;
    const auto named = by_id_.find(id);
    if (named == by_id_.end()) return;
    const Job& job = jobs_[index];
    const std::size_t most = found.size() + 1 + kMostPerArray / (job.array != 0 ? tasks_.at(job.array) : 1);
    for (const std::uint32_t other : named->second) {
      if (found.size() == most) return;
      if (jobs_[other].cluster == job.cluster && precedes(other, index)) found.push_back(other);
    }
  }

  /// Reads a list such as "afterok:12:14_3,afterany:15". The type "after" waits for a start, and is left as a hold.
  [[nodiscard]] Indices stated_for(std::uint32_t index) const {
    const std::string& text = trace_.labels[jobs_[index].dependency];
    const bool needs_only_one = contains(text, "?");
    Indices found;
    for (const std::string_view clause : split(text, needs_only_one ? '?' : ',')) {
      const bool is_bare = !clause.empty() && is_digit(clause.front());
      const auto [type, ids] = is_bare ? std::pair(std::string_view("afterany"), clause) : split_once(clause, ':');
      if (!type.starts_with("after") || type == "after") continue;
      for (const std::string_view listed_id : split(ids, ':')) {
        std::string id(split_once(split_once(listed_id, '+').first, '(').first);
        if (id.ends_with("_*")) id.resize(id.size() - 2);
        if (type == "aftercorr" && jobs_[index].array != 0) (id += '_') += split_once(jobs_[index].id, '_').second;
        add_named(id, index, found);
      }
    }
    if (needs_only_one && !found.empty())
      found = {std::ranges::min(found, {}, [&](std::uint32_t other) { return ends_[other]; })};
    return found;
  }

  /// Finds the job of the same user whose end released this one. An end that lies more than a few seconds back counts
  /// only if the two jobs were submitted together.
  [[nodiscard]] std::optional<std::uint32_t> inferred_for(std::uint32_t index) const {
    constexpr Seconds kPromptRelease{5};
    constexpr int kMostTried = 1000;
    const Job& job = jobs_[index];
    const auto own = ends_by_user_.find(job.user);
    if (own == ends_by_user_.end()) return std::nullopt;
    const auto lag = [&](std::uint32_t other) { return job.eligible - ends_[other]; };
    const auto likelihood = [&](std::uint32_t other) {
      return std::tuple(lag(other) >= Seconds{} && lag(other) <= kSameMoment, lag(other) <= kPromptRelease,
                        place_of(other));
    };
    std::optional<std::uint32_t> best;
    auto next =
        std::ranges::partition_point(own->second, [&](std::uint32_t other) { return lag(other) >= -1 * kSecond; });
    for (int tried = 0; next != own->second.begin() && tried < kMostTried; ++tried) {
      const std::uint32_t other = *--next;
      if (lag(other) > kSlowestRelease) break;
      // A job that is no task waits for a whole array. Tasks end so often that any hold would otherwise match one.
      const bool ends_array =
          job.array != 0 || jobs_[other].array == 0 || ends_[other] >= array_ends_.at(jobs_[other].array);
      const bool is_plausible =
          ends_array && (lag(other) <= kPromptRelease || job.submit - jobs_[other].submit <= kMinute);
      if (is_plausible && ends_[other] > job.submit && precedes(other, index) &&
          (!best || likelihood(other) > likelihood(*best)))
        best = other;
    }
    return best;
  }

  Trace& trace_;
  std::vector<Job>& jobs_;
  const std::vector<Seconds>& ends_;
  std::unordered_map<Label, Indices> ends_by_user_;      // the earliest end first
  std::unordered_map<std::string_view, Indices> by_id_;  // the latest end first; an array's id has all its tasks
  std::unordered_map<std::uint32_t, std::size_t> tasks_;
  std::unordered_map<std::uint32_t, Seconds> array_ends_;
  std::unordered_map<std::string_view, Seconds> first_submits_;  // of the jobs that ran again after a node failed
};

}  // namespace

void find_dependencies(Trace& trace, const std::vector<Seconds>& ends) {
  const auto may_depend = [](const Job& job) { return job.dependency != 0 || DependencyFinder::is_held(job); };
  if (std::ranges::any_of(trace.jobs, may_depend)) DependencyFinder(trace, ends).find();
}

}  // namespace rackcast
