#pragma once

#include "tests/simcore/plans.hpp"

// Small fleets, replayed for one year.
namespace rackcast::test {

inline NodeGroupSpec gpu_nodes(int count, const std::string& gpu = "H100-SXM",
                               std::vector<std::string> partitions = {}) {
  return {.gpu = gpu, .count = count, .partitions = std::move(partitions)};
}

inline NodeGroupSpec cpu_only_nodes(int count, int cores, std::vector<std::string> partitions = {}) {
  return {.count = count, .cpus = cores, .partitions = std::move(partitions)};
}

/// A plan of one year, whose only candidate has these nodes and ample storage.
inline Plan year_on(std::vector<NodeGroupSpec> nodes, const std::string& job_class = "interactive") {
  Plan plan = plan_for(job_class, {cluster("fleet")});
  plan.years = 1;
  plan.candidates[0].cluster.nodes = std::move(nodes);
  return plan;
}

/// Rows of a trace for equal jobs, from `first_hour` on. Each row starts with the submit time in hours.
inline std::string rows(int jobs, double gap_hours, const std::string& rest, double first_hour = 0) {
  std::string text;
  for (int job = 0; job < jobs; ++job) text += fmt::format("{},{}\n", first_hour + job * gap_hours, rest);
  return text;
}

/// Adds the class "large", whose jobs need 60 GB on each GPU.
inline Plan with_large_jobs(Plan plan) {
  plan.workload.classes.push_back({"large", "interactive", {{"vram_gb", 60}}});
  return plan;
}

inline double longest_wait_h(const CandidateResult& result) { return must(result.wait_s).max / 3600; }

}  // namespace rackcast::test
