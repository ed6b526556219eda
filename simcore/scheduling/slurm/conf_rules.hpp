#pragma once

#include "simcore/scheduling/slurm/slurm_site.hpp"
#include "simcore/scheduling/slurm/statements.hpp"

// Reads the settings of slurm.conf that give the scheduler's rules, as opposed to its nodes.
namespace rackcast::slurm {

class RuleReader {
 public:
  explicit RuleReader(SlurmSite& site) : site_(site) {}

  /// Reads a setting of the whole cluster, or lists it as one that is not modelled.
  void read(const Setting& setting);
  /// Reads a setting of a partition's line. Returns false if it is none of its priority, limits, billing or preemption.
  bool read_for_partition(const Setting& setting, Partition& partition);
  /// Removes the rules that Slurm itself would not apply under this configuration. Call it once all are read.
  void finish();

  [[nodiscard]] const std::string& cluster() const { return cluster_; }

 private:
  void read_scheduler_parameters(const Setting& list);
  bool read_priority(const Setting& setting);
  bool read_preemption(const Setting& setting);
  Billing read_billing(const Setting& setting);

  SlurmSite& site_;
  std::string cluster_;
  bool multifactor_ = true;  // Slurm's default since 23.11; before that, weights came with a PriorityType line
  bool enforces_limits_ = false;
  bool may_requeue_ = true;
  bool has_linear_windows_ = false;
  std::optional<PreemptMode> preempt_mode_;
  Seconds kill_wait_{30}, message_timeout_{10}, credential_lifetime_{120};
  std::optional<Seconds> requeue_delay_;
};

/// Reads a PreemptMode, such as "SUSPEND,GANG". Returns nothing for one that leaves the choice to the cluster.
[[nodiscard]] std::optional<PreemptMode> preempt_mode_of(const Setting& setting, SlurmSite& site);

/// Reads minutes, H:M:S or D-H. Throws InputError for anything else, or for less than `least`.
[[nodiscard]] Seconds time_of(const Setting& setting, Seconds least = {});

/// Reads a PreemptExemptTime, which Slurm switches off with -1 or INFINITE.
[[nodiscard]] Seconds exempt_time_of(const Setting& setting);

}  // namespace rackcast::slurm
