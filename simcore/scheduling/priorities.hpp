#pragma once

#include <cmath>
#include <vector>

#include "simcore/scheduling/fair_tree.hpp"
#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// Moments a fixed period apart.
struct Ticks {
  Seconds period;
  Seconds phase;

  [[nodiscard]] Seconds at_or_before(Seconds time) const {
    return std::floor((time - phase) / period) * period + phase;
  }
  [[nodiscard]] Seconds at_or_after(Seconds time) const {
    return std::max(time, std::ceil((time - phase) / period - 1e-6) * period + phase);
  }
  [[nodiscard]] Seconds after(Seconds time) const { return at_or_after(time + period / 1000); }
};

/// The share of usage at `from` that still counts at `to`, after decay and resets.
[[nodiscard]] double surviving_share(const PrioritySpec& spec, Seconds from, Seconds to);

/// Slurm's multifactor priority. As in Slurm, age and fair share are worked out anew only every `calc_period`.
class Priorities {
 public:
  Priorities(const Problem& problem, Seconds phase);

  /// Call before anything happens at a new time.
  void advance(Seconds now);
  /// A job has started (+1) or ended (-1).
  void charge(JobIndex job, const Request& way, double sign, Seconds now);

  /// Higher goes first.
  [[nodiscard]] double of(JobIndex job) { return varies_ ? current(job) : fixed_[problem_.jobs[job].lane]; }
  /// When the order of the queue may next change by itself.
  [[nodiscard]] Seconds next_change(Seconds now) const { return varies_ ? ticks_.after(now) : kNever; }
  /// A number that jobs of one user share.
  [[nodiscard]] std::size_t user_of(JobIndex job) const {
    return payers_[problem_.lanes[problem_.jobs[job].lane].owner].user;
  }

 private:
  struct Payer {
    std::size_t member = 0;  ///< of the tree
    std::size_t user = 0;
    Billing billing;
    double usage_factor = 1;
  };

  [[nodiscard]] double current(JobIndex job);

  const Problem& problem_;
  const PrioritySpec& spec_;
  bool varies_;
  Ticks ticks_;
  Seconds calculated_;
  FairTree tree_;
  std::vector<Payer> payers_;         // by owner
  std::vector<std::size_t> members_;  // by lane
  std::vector<double> fixed_;         // by lane: tier, size, partition and QoS
  // By member: usage at `calculated_`; today's rate; and what that rate, run since then, gets wrong.
  std::vector<double> usage_, rate_, correction_;
  const std::vector<double>* factors_ = nullptr;  // until someone asks
};

}  // namespace rackcast
