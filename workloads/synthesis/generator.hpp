#pragma once

#include <string>
#include <vector>

#include "hardware_db/support/limits.hpp"
#include "workloads/trace.hpp"

namespace rackcast {

/// One research group or team, and the kind of job that it runs.
struct GroupProfile {
  std::string name;
  std::string job_class;
  double share = 1;  ///< of the GPU-hours, relative to the other groups
  int users = 5;
  int max_gpus = 8;  ///< sizes double from 1 up to this, each half as common as the last
  double median_hours = 1;

  bool operator==(const GroupProfile&) const = default;
};

/// A rush that builds up to `factor` times the usual submissions over the `days` before `day`.
struct Deadline {
  int day = 0;
  int days = 14;
  double factor = 2.5;

  bool operator==(const Deadline&) const = default;
};

/// The few answers from which a trace is generated. Day 0 is a Monday.
struct WorkloadProfile {
  int seed = 1;
  int days = 365;
  double gpu_hours_per_month = 1000;  ///< on the hardware that the plan names as recorded
  // The defaults are those of SenseTime's Helios Venus log (Hu et al., SC'21, CC-BY-4.0).
  double night_level = 0.15;    ///< submissions at 04:00, against those at 16:00
  double weekend_level = 0.65;  ///< against a weekday
  std::vector<GroupProfile> groups;
  std::vector<Deadline> deadlines;

  bool operator==(const WorkloadProfile&) const = default;
};

inline constexpr std::size_t kMostGeneratedJobs = limit::kJobs;

/// The same profile gives the same trace, with the GPU-hours asked for. Throws InputError where that takes too many
/// jobs.
[[nodiscard]] Trace generate(const WorkloadProfile& profile);

}  // namespace rackcast
