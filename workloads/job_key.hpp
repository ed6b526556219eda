#pragma once

#include <array>
#include <bit>
#include <unordered_map>

#include "workloads/trace.hpp"

namespace rackcast {

/// A hashable form of a job's resources, class, partition, GPU type and QoS, without its times. A million jobs
/// typically have only a few thousand distinct keys.
struct JobKey {
  std::array<std::uint32_t, 8> words;
  Label allocated_gpu_type;

  explicit JobKey(const Job& job)
      : words{bits(job.gpus), bits(job.cpus), bits(job.memory_mib), static_cast<std::uint32_t>(job.nodes.value_or(-1)),
              job.job_class,  job.partition,  job.gpu_type,         job.qos},
        allocated_gpu_type(job.allocated_gpu_type) {}
  bool operator==(const JobKey&) const = default;

  struct Hash {
    std::size_t operator()(const JobKey& key) const noexcept {
      std::uint64_t hash = key.allocated_gpu_type;
      for (const std::uint32_t word : key.words) hash = (std::rotl(hash, 5) ^ word) * 0x9E3779B97F4A7C15U;
      return hash;
    }
  };

 private:
  static std::uint32_t bits(const std::optional<float>& amount) {
    return std::bit_cast<std::uint32_t>(amount.value_or(-1));
  }
};

/// Returns one index per job of the trace. Calls `find(job)` once per distinct `JobKey`, and reuses its result for all
/// jobs with that key.
template <typename Find>
[[nodiscard]] std::vector<std::uint32_t> index_jobs(const Trace& trace, Find find) {
  std::unordered_map<JobKey, std::uint32_t, JobKey::Hash> known;
  std::vector<std::uint32_t> indices;
  indices.reserve(trace.jobs.size());
  for (const Job& job : trace.jobs) {
    const auto [entry, added] = known.try_emplace(JobKey(job));
    if (added) entry->second = find(job);
    indices.push_back(entry->second);
  }
  return indices;
}

}  // namespace rackcast
