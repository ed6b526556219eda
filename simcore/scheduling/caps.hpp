#pragma once

#include <vector>

#include "simcore/scheduling/node_pool.hpp"

namespace rackcast {

/// Enforces the resource limits of associations and QoS, such as GrpTRES, MaxJobs and GrpTRESMins. As with Slurm's
/// AccountingStorageEnforce=safe, a job starts only if its whole time limit fits in the remaining hours.
///
/// Of each kind of limit, a job is held to the first that is set: by its partition's QoS, its own QoS, or its
/// association. It still counts towards the others, for the jobs to which those apply.
class Caps {
 public:
  explicit Caps(const Problem& problem);

  /// Returns the longest recorded time limit with which a job of this job's lane may start now. It is negative if no
  /// such job may start.
  [[nodiscard]] Seconds longest_allowed(JobIndex job, const Request& option, Seconds now) const {
    return caps_.empty() || near_limits_[problem_.owner_of(job)] == 0 ? kNever : headroom(job, option, now);
  }
  [[nodiscard]] bool empty() const { return caps_.empty(); }
  /// Returns false if the job exceeds a limit even when nothing else has run.
  [[nodiscard]] bool could_ever_allow(JobIndex job, const Request& option) const;
  /// Returns whether used hours decay or are reset, so that a job held by a limit on hours may start later.
  [[nodiscard]] bool recovers() const { return recovers_; }

  [[nodiscard]] bool limits_nodes() const { return limits_nodes_; }
  /// Returns whether the limits on nodes leave the job enough. A node that jobs under one limit share counts once.
  [[nodiscard]] bool leaves_nodes(JobIndex job, const Request& option, const Room& room) const;
  /// Narrows `nodes` to those that such jobs hold already if they suffice, and otherwise to as many more as are left.
  void keep_within_node_limits(JobIndex job, const Request& option, const Room& room, NodeSet& nodes) const;

  /// Counts a starting job against its limits. Without `slices`, it is taken to share no node with another.
  void start(JobIndex job, const Request& option, const std::vector<Slice>& slices = {});
  /// Releases what the job held, and records the resource time that it used.
  void finish(JobIndex job, const Request& option, Seconds elapsed, Seconds now, const std::vector<Slice>& slices = {});

 private:
  enum class Resource : std::uint8_t { kGpus, kCpus, kNodes, kJobs };
  struct Cap {
    Resource resource = Resource::kGpus;
    bool cumulative = false;  ///< limits accumulated resource-seconds, and not concurrent use
    double limit = 0;
    double held = 0;  ///< by running jobs; a cumulative limit counts their whole time limits
    double used = 0;  ///< by finished jobs, decayed to `used_at`
    Seconds used_at;
    std::map<std::uint32_t, int> jobs_on_node;  ///< for a limit on nodes
    double largest_claim = 0;                   ///< of any job that it is enforced on
    bool is_near = false;                       ///< it may hold back a job
    std::vector<std::uint32_t> owners;          ///< on whom it is enforced

    [[nodiscard]] std::int64_t nodes_left() const {
      return static_cast<std::int64_t>(limit - held) - std::ssize(jobs_on_node);
    }
  };
  /// Collects the limits of one owner in their order of precedence.
  class Attacher;

  void update_nearness(Cap& cap);
  [[nodiscard]] double amount(const Cap& cap, const Request& option) const;
  [[nodiscard]] double claim(const Cap& cap, JobIndex job, const Request& option) const;
  [[nodiscard]] const std::vector<std::size_t>& caps_of(JobIndex job) const;
  [[nodiscard]] Seconds headroom(JobIndex job, const Request& option, Seconds now) const;

  const Problem& problem_;
  std::vector<Cap> caps_;
  std::vector<std::vector<std::size_t>> enforced_, counted_;  // by owner
  std::vector<int> near_limits_;                              // by owner: how many of its limits may hold back a job
  std::map<std::string, std::size_t> by_holder_;
  bool recovers_ = false;
  bool limits_nodes_ = false;
};

}  // namespace rackcast
