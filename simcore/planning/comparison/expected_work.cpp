#include "simcore/planning/comparison/expected_work.hpp"

#include <algorithm>
#include <cmath>

#include "hardware_db/support/os.hpp"

namespace rackcast {
namespace {

// Seconds per job on one core, from profiles of the faculty example and of a busy site's sacct export.
constexpr double kReadingPerJob = 1.6e-6;
constexpr double kGeneratingPerJob = 0.8e-6;
constexpr double kPreparingPerJob = 1.6e-6;
constexpr double kReplayPerJob = 3e-6;
constexpr double kPricingPerJob = 3e-6;
constexpr double kRecordedReplayPerJob = 8e-6;

double expected_jobs(const WorkloadSpec& workload) {
  constexpr double kGpuHoursPerJob = 7;
  constexpr double kBytesPerJob = 130;
  constexpr double kGzipRatio = 6;
  if (const auto& profile = workload.generate)
    return profile->gpu_hours_per_month * (profile->days / 30.0) / kGpuHoursPerJob;
  double bytes = 0;
  for (const std::filesystem::path& file : workload.traces) {
    std::error_code unknown;
    const auto size = static_cast<double>(std::filesystem::file_size(file, unknown));
    if (!unknown) bytes += size * (file.extension().string().ends_with("gz") ? kGzipRatio : 1);
  }
  return std::max(1.0, bytes / kBytesPerJob);
}

/// Returns the time that equal tasks take on this machine's cores, as a multiple of the time of one.
double parallel_rounds(std::size_t tasks) {
  return std::ceil(static_cast<double>(tasks) / static_cast<double>(os::usable_cores()));
}

}  // namespace

std::size_t compared_fleets(const Plan& plan) { return plan.candidates.size() + (plan.existing ? 1 : 0); }

ExpectedWork::ExpectedWork(const Plan& plan)
    : plan_(plan), jobs_(expected_jobs(plan.workload) * plan.workload.demand_factor) {
  const double growth = plan.workload.growth;
  for (int year = 1; growth != 0 && year < plan.years.value_or(kDefaultYears); ++year)
    distinct_demand_ += std::pow(1 + growth, year);
}

double ExpectedWork::loading() const {
  return jobs_ / plan_.workload.demand_factor * (plan_.workload.generate ? kGeneratingPerJob : kReadingPerJob);
}

double ExpectedWork::preparing() const { return jobs_ * distinct_demand_ * kPreparingPerJob; }

double ExpectedWork::replaying(std::size_t fleets) const {
  return jobs_ * distinct_demand_ * kReplayPerJob * parallel_rounds(fleets);
}

double ExpectedWork::pricing() const { return jobs_ * kPricingPerJob; }

double ExpectedWork::evaluating(std::size_t fleets) const { return preparing() + replaying(fleets) + pricing(); }

double ExpectedWork::comparing() const {
  const bool has_profiles = !plan_.profiles.empty() || !plan_.workload.recorded_on.profiles.empty();
  return evaluating(compared_fleets(plan_)) * (has_profiles ? 2 : 1);
}

double ExpectedWork::scenarios(std::size_t count) const {
  const std::size_t fleets = compared_fleets(plan_);
  const std::size_t at_once = std::clamp<std::size_t>(count, 1, os::usable_cores());
  return parallel_rounds(count) * evaluating(fleets * at_once);
}

double ExpectedWork::uncertainty(std::optional<int> samples) const {
  constexpr std::size_t kSensitivityScenarios = 15;
  return samples ? scenarios(static_cast<std::size_t>(*samples) + kSensitivityScenarios) : 0;
}

double ExpectedWork::searching() const {
  const double replays = plan_.search.effort ? *plan_.search.effort : std::clamp(6e6 / jobs_, 40.0, 600.0);
  return jobs_ * kReplayPerJob * parallel_rounds(static_cast<std::size_t>(replays));
}

double ExpectedWork::recorded_replay(int repeats, bool backtest) const {
  constexpr double kReplaysPerBacktest = 2;
  return jobs_ * kRecordedReplayPerJob * parallel_rounds(static_cast<std::size_t>(repeats)) *
         (backtest ? kReplaysPerBacktest : 1);
}

}  // namespace rackcast
