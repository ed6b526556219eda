#pragma once

#include <cmath>
#include <vector>

#include "simcore/scheduling/fair_share.hpp"
#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// A periodic timer that fires at phase + n * period, for every integer n.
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

/// Returns the fraction of the usage recorded at `from` that still counts at `to`, after PriorityDecayHalfLife and
/// PriorityUsageResetPeriod.
[[nodiscard]] double usage_decay_factor(const PrioritySpec& spec, Seconds from, Seconds to);
[[deprecated("use usage_decay_factor")]] [[nodiscard]] inline double surviving_share(const PrioritySpec& spec,
                                                                                     Seconds from, Seconds to) {
  return usage_decay_factor(spec, from, to);
}

/// Slurm's multifactor priority. As in Slurm, the age and fair-share factors are recalculated only once per
/// PriorityCalcPeriod.
class Priorities {
 public:
  Priorities(const Problem& problem, Seconds phase);

  /// Decays and accrues fair-share usage up to `now`. Call it before processing any event at a new time.
  void advance(Seconds now) {
    if (varies_ && now >= calculated_ + ticks_.period) recalculate(now);
  }
  /// Starts (`sign` = +1) or stops (`sign` = -1) charging a job's resources to its user's fair-share usage.
  void charge(JobIndex job, const Request& option, double sign, Seconds now);

  /// Makes a job's age count from now, because it has only now become eligible or has been requeued.
  void restart_age(JobIndex job, Seconds now);

  /// Returns a pending job's priority. Higher values are scheduled first.
  [[nodiscard]] double of(JobIndex job) { return varies_ ? current(job) : fixed_[problem_.jobs[job].lane]; }
  /// Returns the time of the last recalculation. A pending job's priority changes only when that does.
  [[nodiscard]] Seconds calculated() const { return calculated_; }
  /// Returns the time of the next recalculation, which may reorder the queue, or `kNever` if priorities are constant.
  [[nodiscard]] Seconds next_change(Seconds now) const {
    if (!varies_) return kNever;
    if (now < asked_at_ || now + ticks_.period / 512 >= next_change_) next_change_ = ticks_.after(asked_at_ = now);
    return next_change_;
  }
  /// Returns an index that identifies the job's user across all accounts.
  [[nodiscard]] std::size_t user_of(JobIndex job) const {
    return payers_[problem_.lanes[problem_.jobs[job].lane].owner].user;
  }

 private:
  struct Payer {
    std::size_t member = 0;  ///< the index of its association in the Fair Tree
    std::size_t user = 0;
    Billing billing;
    double usage_factor = 1;
    double per_typed_gpu = 0;  ///< the weight of its GPU type, per whole GPU
  };

  void recalculate(Seconds now);
  [[nodiscard]] double current(JobIndex job) {
    const QueuedJob& queued = problem_.jobs[job];
    const Seconds aged_from = aged_from_.empty() ? queued.ready : aged_from_[job];
    double priority = spec_.age * std::min(std::max((calculated_ - aged_from) / spec_.max_age, 0.0), 1.0);
    if (fair_share_) priority += spec_.fair_share * fair_share_->factor(members_[queued.lane]);
    return std::floor(fixed_[queued.lane] + priority);
  }

  const Problem& problem_;
  const PrioritySpec& spec_;
  bool varies_;
  Ticks ticks_;
  Seconds calculated_;
  mutable Seconds asked_at_ = kNever, next_change_;  // the last answer of `next_change`, which is asked at every event
  std::vector<Payer> payers_;                        // by owner
  std::vector<std::size_t> members_;                 // by lane
  std::vector<double> fixed_;                        // by lane: tier, size, partition and QoS
  std::optional<FairShare> fair_share_;
  std::vector<Seconds> aged_from_;  // by job; empty while every job ages from `QueuedJob::ready`
};

}  // namespace rackcast
