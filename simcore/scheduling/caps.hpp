#pragma once

#include <vector>

#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// The limits of accounts, users and QoS. As under Slurm's "safe" enforcement, a job starts only if its whole time
/// limit fits in the hours that are left.
class Caps {
 public:
  explicit Caps(const Problem& problem);

  /// The longest recorded time limit with which a job of this lane could start now; negative for none.
  [[nodiscard]] Seconds longest_allowed(JobIndex job, const Request& way, Seconds now) const {
    return caps_.empty() ? kNever : headroom(job, way, now);
  }
  [[nodiscard]] bool empty() const { return caps_.empty(); }
  /// False where the job is over a cap all by itself.
  [[nodiscard]] bool could_ever_allow(JobIndex job, const Request& way) const;
  /// Whether used hours come back with time, so that a job held by them is worth trying again.
  [[nodiscard]] bool recovers() const { return recovers_; }

  void start(JobIndex job, const Request& way);
  void finish(JobIndex job, const Request& way, Seconds elapsed, Seconds now);

 private:
  enum class Counts : std::uint8_t { kGpus, kCpus, kNodes, kJobs };
  struct Cap {
    Counts counts = Counts::kGpus;
    bool of_time = false;  ///< a cap on resource-seconds, not on what is held at once
    double limit = 0;
    double held = 0;  ///< by running jobs; of time, for their whole limits
    double used = 0;  ///< by finished jobs, as of `used_at`
    Seconds used_at;
  };

  void attach(std::uint32_t owner, const std::string& holder, const Limits& limits);
  [[nodiscard]] double amount(const Cap& cap, const Request& way) const;
  [[nodiscard]] double claim(const Cap& cap, JobIndex job, const Request& way) const;
  [[nodiscard]] const std::vector<std::size_t>& caps_of(JobIndex job) const;
  [[nodiscard]] Seconds headroom(JobIndex job, const Request& way, Seconds now) const;

  const Problem& problem_;
  std::vector<Cap> caps_;
  std::vector<std::vector<std::size_t>> of_owner_;
  std::map<std::string, std::size_t> by_holder_;
  bool recovers_ = false;
};

}  // namespace rackcast
