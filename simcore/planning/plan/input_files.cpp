#include "simcore/planning/plan/input_files.hpp"

#include <algorithm>
#include <set>

#include "workloads/models/model_shape.hpp"

namespace rackcast {

std::vector<std::filesystem::path> input_files(const Plan& plan) {
  Plan copy = plan;
  copy.scheduler.slurm.reset();
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path* path : named_paths(copy)) files.push_back(*path);
  if (plan.scheduler.slurm) std::ranges::move(slurm_site_files(*plan.scheduler.slurm), std::back_inserter(files));
  for (const ServiceSpec& service : plan.services) {
    if (!is_model_file(service.model)) continue;
    std::filesystem::path& file = files.emplace_back(service.model);
    if (std::error_code absent; std::filesystem::is_directory(file, absent)) file /= "config.json";
  }
  if (plan.grant.funder.ends_with(".json")) files.emplace_back(plan.grant.funder);
  std::set<std::filesystem::path> seen;
  std::erase_if(files, [&](const std::filesystem::path& file) { return !seen.insert(file.lexically_normal()).second; });
  return files;
}

bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
  std::error_code unknown;
  if (std::filesystem::equivalent(first, second, unknown)) return true;
  const auto resolved = [&](const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, unknown), unknown);
  };
  const std::filesystem::path target = resolved(first);
  return !target.empty() && target == resolved(second);
}

bool is_input_file(const Plan& plan, const std::filesystem::path& file) {
  return std::ranges::any_of(input_files(plan),
                             [&](const std::filesystem::path& input) { return is_same_file(input, file); });
}

}  // namespace rackcast
