#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hardware_db/support/units.hpp"

namespace rackcast {

/// Each kind has a row in `policy_types()`, in the same order.
enum class PolicyKind : std::uint8_t {
  kFifo,      ///< jobs start in strict queue order, as soon as they fit
  kEasy,      ///< a later job may start if it cannot delay the first job in the queue
  kBackfill,  ///< Slurm's main and backfill cycles
  kBuiltin,   ///< Slurm's main cycle alone
};

/// Returns the policies' names, in the order of `PolicyKind`.
[[nodiscard]] const std::vector<std::string>& policy_names();
[[nodiscard]] const std::string& name_of(PolicyKind policy);
/// Returns the policy with this name. Throws InputError for an unknown name.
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
  int bf_max_job_array_resv = 20;
  /// Backfill plans as if the jobs that end within this window ended together, and doubles it for the next such batch.
  /// Slurm's is 30 s. With 0, it plans with each job's own time limit.
  Seconds bf_batch_window;

  bool operator==(const Timers&) const = default;
};

/// Slurm's multifactor priority, with its defaults. With no weights, jobs go in order of arrival.
struct PrioritySpec {
  double age = 0, fair_share = 0, job_size = 0, partition = 0, qos = 0;
  bool favor_small = false;
  Seconds max_age = kWeek;
  Seconds half_life = kWeek;  ///< half-life of past usage, for fair share and hour limits; 0 for no decay
  Seconds reset_period;       ///< interval at which usage is reset to zero; 0 for never
  Seconds calc_period = 5 * kMinute;

  bool operator==(const PrioritySpec&) const = default;
};

/// The fair-share usage charged per second for one CPU core, one GPU and one GB of memory.
struct Billing {
  double cpu = 1, gpu = 0, memory_gb = 0;
  bool largest_only = false;                  ///< charges only the largest of the three, as Slurm's MAX_TRES does
  std::map<std::string, double> gpu_by_type;  ///< charged in addition to `gpu`, per GPU or slice of that type

  bool operator==(const Billing&) const = default;
};

/// Limits on the resources that a set of jobs holds at once, and on the hours that it has used.
struct Limits {
  std::optional<double> gpus, cpus, nodes, jobs, gpu_hours, cpu_hours;
  std::map<std::string, double> gpus_by_type;  ///< applies to jobs that request that GPU type

  bool operator==(const Limits&) const = default;
};

/// An account, or one user in an account.
struct Association {
  std::string account;
  std::string user;
  std::string parent;                ///< the parent of an account; empty for the root
  std::optional<double> shares = 1;  ///< absent for Slurm's Share=parent
  Limits limits;
  std::string partition;           ///< makes a user's association apply to that partition alone
  std::optional<double> max_jobs;  ///< Slurm's MaxJobs: the most running jobs of the user, or of each user below

  bool operator==(const Association&) const = default;
};

/// What happens to a job that is preempted.
enum class PreemptMode : std::uint8_t { kOff, kRequeue, kCancel, kSuspend };
enum class PreemptBy : std::uint8_t {
  kNone,
  kQos,        ///< a QoS names those that it preempts
  kPartition,  ///< a partition preempts those of a lower tier
};

struct Preemption {
  std::optional<PreemptBy> by;  ///< absent to take it from the preemptions in the trace
  PreemptMode mode = PreemptMode::kRequeue;
  Seconds exempt_time;          ///< how long a job runs before it can be preempted
  Seconds requeue_delay{121};   ///< Slurm's cred_expire, plus one second
  bool youngest_first = false;  ///< otherwise the lowest QoS or tier goes first, and then the job with the fewest nodes
  Seconds retry_delay{40};      ///< between two preemptions for one job: Slurm's KillWait plus MessageTimeout

  bool operator==(const Preemption&) const = default;
};

/// A Slurm quality of service (QoS).
struct Qos {
  std::string name;
  double priority = 0;
  double usage_factor = 1;
  Limits total, per_user, per_account;
  std::vector<std::string> preempts;
  std::optional<PreemptMode> preempt_mode;  ///< for its own jobs; replaces `Preemption::mode`
  Seconds grace_time;                       ///< how long its jobs run on once they are preempted
  std::optional<Seconds> exempt_time;
  bool over_partition = false;  ///< its limits go before those of the partition's QoS
  bool relative = false;        ///< its limits on GPUs, cores and nodes are percentages
  bool no_reserve = false;      ///< backfill reserves no nodes for its jobs

  bool operator==(const Qos&) const = default;
};

struct Partition {
  std::string name;
  int tier = 1;  ///< a higher tier goes first, whatever the priorities
  double priority = 1;
  std::string qos;
  std::optional<Billing> billing;
  std::vector<std::string> gpus;            ///< the GPU models of a candidate that it may use; empty for all
  std::optional<PreemptMode> preempt_mode;  ///< for its own jobs; replaces `Preemption::mode`
  Seconds grace_time;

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
  double limit_multiple = 2;  ///< a job with no time limit gets this multiple of its run time
  /// The share of node time that jobs can use. After each job its nodes stay out of service in proportion.
  double availability = 1;
  Preemption preemption;

  bool operator==(const SchedulerConfig&) const = default;
};

/// Replaces one preemption mode by another, for the cluster and for every QoS and partition.
inline void replace_preempt_mode(SchedulerConfig& config, PreemptMode from, PreemptMode to) {
  if (config.preemption.mode == from) config.preemption.mode = to;
  for (Qos& qos : config.qos) qos.preempt_mode = qos.preempt_mode == from ? to : qos.preempt_mode;
  for (Partition& partition : config.partitions)
    partition.preempt_mode = partition.preempt_mode == from ? to : partition.preempt_mode;
}

/// Returns the QoS or the partition with that name, or one with the default rules if there is none.
template <typename Rules>
[[nodiscard]] const Rules& rules_named(const std::vector<Rules>& all, const std::string& name) {
  static const Rules defaults;
  const auto found = std::ranges::find(all, name, &Rules::name);
  return found == all.end() ? defaults : *found;
}

}  // namespace rackcast
