#pragma once

#include <vector>

#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// Enforces the resource limits of associations and QoS, such as GrpTRES, MaxJobs and GrpTRESMins. As with Slurm's
/// AccountingStorageEnforce=safe, a job starts only if its whole time limit fits in the remaining hours.
class Caps {
 public:
  explicit Caps(const Problem& problem);

  /// Returns the longest recorded time limit with which a job of this job's lane may start now. It is negative if no
  /// such job may start.
  [[nodiscard]] Seconds longest_allowed(JobIndex job, const Request& option, Seconds now) const {
    return caps_.empty() ? kNever : headroom(job, option, now);
  }
  [[nodiscard]] bool empty() const { return caps_.empty(); }
  /// Returns false if the job exceeds a limit even when nothing else has run.
  [[nodiscard]] bool could_ever_allow(JobIndex job, const Request& option) const;
  /// Returns whether used hours decay or are reset, so that a job held by a limit on hours may start later.
  [[nodiscard]] bool recovers() const { return recovers_; }

  /// Counts a starting job against its limits.
  void start(JobIndex job, const Request& option);
  /// Releases what the job held, and records the resource time that it used.
  void finish(JobIndex job, const Request& option, Seconds elapsed, Seconds now);

 private:
  enum class Resource : std::uint8_t { kGpus, kCpus, kNodes, kJobs };
  struct Cap {
    Resource resource = Resource::kGpus;
    bool cumulative = false;  ///< limits accumulated resource-seconds, and not concurrent use
    double limit = 0;
    double held = 0;  ///< by running jobs; a cumulative limit counts their whole time limits
    double used = 0;  ///< by finished jobs, decayed to `used_at`
    Seconds used_at;
  };

  void attach(std::uint32_t owner, const std::string& holder, const Limits& limits);
  [[nodiscard]] double amount(const Cap& cap, const Request& option) const;
  [[nodiscard]] double claim(const Cap& cap, JobIndex job, const Request& option) const;
  [[nodiscard]] const std::vector<std::size_t>& caps_of(JobIndex job) const;
  [[nodiscard]] Seconds headroom(JobIndex job, const Request& option, Seconds now) const;

  const Problem& problem_;
  std::vector<Cap> caps_;
  std::vector<std::vector<std::size_t>> of_owner_;
  std::map<std::string, std::size_t> by_holder_;
  bool recovers_ = false;
};

}  // namespace rackcast
