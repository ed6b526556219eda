#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hardware_db/support/units.hpp"

namespace rackcast {

enum class PolicyKind : std::uint8_t {
  kFifo,      ///< strict order, at once
  kEasy,      ///< later jobs may start where they cannot delay the first in the queue
  kBackfill,  ///< Slurm's main and backfill cycles
  kBuiltin,   ///< Slurm's main cycle alone
};

/// In the order of `PolicyKind`.
[[nodiscard]] const std::vector<std::string>& policy_names();
[[nodiscard]] const std::string& name_of(PolicyKind policy);
/// Throws InputError for an unknown name.
[[nodiscard]] PolicyKind policy_named(const std::string& name);

/// Slurm's SchedulerParameters, with its defaults.
struct Timers {
  Seconds sched_interval = kMinute;
  Seconds batch_sched_delay{3};
  int default_queue_depth = 100;
  Seconds bf_interval{30};
  Seconds bf_resolution = kMinute;
  Seconds bf_window = kDay;
  int bf_max_job_test = 500;
  int bf_max_job_user = 0;  ///< 0 for no limit

  bool operator==(const Timers&) const = default;
};

/// Slurm's multifactor priority, with its defaults. With no weights, jobs go in order of arrival.
struct PrioritySpec {
  double age = 0, fair_share = 0, job_size = 0, partition = 0, qos = 0;
  bool favor_small = false;
  Seconds max_age = kWeek;
  Seconds half_life = kWeek;  ///< of past usage, for fair share and for caps on hours; 0 for no decay
  Seconds reset_period;       ///< after which usage starts from nothing; 0 for never
  Seconds calc_period = 5 * kMinute;

  bool operator==(const PrioritySpec&) const = default;
};

/// What a second of each resource adds to fair-share usage.
struct Billing {
  double cpu = 1, gpu = 0, memory_gb = 0;
  bool largest_only = false;  ///< Slurm's MAX_TRES

  bool operator==(const Billing&) const = default;
};

/// Caps on what a set of jobs holds at once, and on the hours that it has used.
struct Limits {
  std::optional<double> gpus, cpus, nodes, jobs, gpu_hours, cpu_hours;
  std::map<std::string, double> gpus_by_type;  ///< for jobs that ask for the type

  bool operator==(const Limits&) const = default;
};

/// An account, or one user in an account.
struct Association {
  std::string account;
  std::string user;
  std::string parent;                ///< of an account; empty for the root
  std::optional<double> shares = 1;  ///< absent for Slurm's Share=parent
  Limits limits;

  bool operator==(const Association&) const = default;
};

struct Qos {
  std::string name;
  double priority = 0;
  double usage_factor = 1;
  Limits total, per_user, per_account;

  bool operator==(const Qos&) const = default;
};

struct Partition {
  std::string name;
  int tier = 1;  ///< a higher tier goes first, whatever the priorities
  double priority = 1;
  std::string qos;
  std::optional<Billing> billing;
  std::vector<std::string> gpus;  ///< the GPU models of a candidate that it may use; empty for all

  bool operator==(const Partition&) const = default;
};

struct SchedulerConfig {
  PolicyKind policy = PolicyKind::kBackfill;
  Timers timers;
  PrioritySpec priority;
  Billing billing;
  std::vector<Association> associations;
  std::vector<Qos> qos;
  std::vector<Partition> partitions;
  double limit_multiple = 2;  ///< of its run time, as the time limit of a job that has none
  /// The share of node time that jobs can use. After each job its nodes stay out of service in proportion.
  double availability = 1;

  bool operator==(const SchedulerConfig&) const = default;
};

}  // namespace rackcast
