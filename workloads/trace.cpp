#include "workloads/trace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/apply_permutation.hpp>

#include "workloads/submit_order.hpp"

namespace rackcast {

Label Labels::intern(std::string_view text) {
  if (text.empty()) return 0;
  if (const auto found = index_.find(text); found != index_.end()) return found->second;
  const auto label = static_cast<Label>(texts_.size());
  index_.emplace(texts_.emplace_back(text), label);
  return label;
}

bool Trace::knows_gpus() const {
  return std::ranges::all_of(jobs, [](const Job& job) { return job.gpus.has_value(); });
}

bool Trace::is_gpu_work() const {
  return knows_gpus() && std::ranges::any_of(jobs, [](const Job& job) { return size_of(job, true) > 0; });
}

void Trace::sort_by_submit() {
  if (std::ranges::is_sorted(jobs, {}, &Job::submit)) return;
  std::vector<std::uint32_t> order = submit_order(jobs);
  if (!dependencies.empty()) dependencies = renumbered(dependencies, places_in(order));
  boost::algorithm::apply_permutation(jobs.begin(), jobs.end(), order.begin(), order.end());
}

void Trace::skip_jobs(const std::string& reason, const std::function<bool(const Job&)>& matches) {
  if (!dependencies.empty()) {
    std::vector<std::uint32_t> moved_to;
    moved_to.reserve(jobs.size());
    for (std::uint32_t kept = 0; const Job& job : jobs) moved_to.push_back(matches(job) ? kNoJob : kept++);
    dependencies = renumbered(dependencies, moved_to);
  }
  if (const auto count = std::erase_if(jobs, matches); count > 0) skipped[reason] += count;
}

std::vector<Dependency> renumbered(const std::vector<Dependency>& dependencies,
                                   const std::vector<std::uint32_t>& moved_to) {
  std::vector<Dependency> moved;
  for (const auto& [job, predecessor] : dependencies) {
    if (std::max(job, predecessor) < moved_to.size() && moved_to[job] != kNoJob && moved_to[predecessor] != kNoJob)
      moved.push_back({moved_to[job], moved_to[predecessor]});
  }
  return moved;
}

int size_band(double size) {
  if (size < 1) return size > 0 ? 1 : 0;
  const auto whole = static_cast<std::uint64_t>(size);
  return 2 + static_cast<int>(std::bit_width(static_cast<double>(whole) < size ? whole : whole - 1));
}

std::string size_band_name(int band) {
  if (band < 2) return band == 0 ? "0" : "under 1";
  const std::uint64_t top = std::uint64_t{1} << static_cast<unsigned>(band - 2);
  return top <= 2 ? std::to_string(top) : fmt::format("{}-{}", top / 2 + 1, top);
}

}  // namespace rackcast
