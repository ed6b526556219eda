#include "simcore/planning/plan/slurm/site_plan.hpp"

#include <set>

#include "hardware_db/support/archive.hpp"
#include "simcore/scheduling/slurm/site_files.hpp"
#include "workloads/readers/slurm/site_archive.hpp"

namespace rackcast {

std::optional<std::filesystem::path> slurm_folder_among(const std::vector<std::filesystem::path>& traces) {
  std::optional<std::filesystem::path> folder;
  for (const std::filesystem::path& trace : traces) {
    if (!is_site_archive(trace)) continue;
    if (file_exists(trace / slurm::kSlurmConfFile) || file_exists(trace / slurm::kScontrolNodeFile)) folder = trace;
  }
  return folder;
}

std::optional<std::string> time_zone_among(const std::vector<std::filesystem::path>& traces) {
  std::set<std::string> zones;
  for (const std::filesystem::path& trace : traces) {
    if (!is_site_archive(trace)) continue;
    if (const auto zone = read_site_manifest(trace).time_zone) zones.insert(*zone);
  }
  return zones.size() == 1 ? std::optional(*zones.begin()) : std::nullopt;
}

void use_traces(Plan& plan, const std::vector<std::filesystem::path>& traces) {
  const auto folder = slurm_folder_among(traces);
  if (const auto zone = time_zone_among(traces)) plan.workload.reading.time_zone = zone;
  plan.workload.traces = traces;
  plan.workload.generate.reset();
  if (!folder) return;
  plan.scheduler.slurm = folder;
  plan.today.reset();
}

bool holds_scheduling_rules(const std::filesystem::path& source) {
  try {
    return !load_scheduler({.slurm = source}).partitions.empty();
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace rackcast
