#pragma once

#include <queue>

#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// Tracks the monthly spending cap for cloud bursting. A job is charged for its whole time limit, since a scheduler
/// cannot know its run time, and the unused part is refunded when it ends. The whole charge falls in the month in which
/// the job was sent.
class BurstBudget {
 public:
  static constexpr Seconds kMonth = kYear / 12;

  explicit BurstBudget(const Problem& problem) : problem_(problem) {}

  /// Returns whether the job is allowed to burst, and could ever fit within the monthly cap.
  [[nodiscard]] bool permits(JobIndex job) const;
  /// Charges the job to this month's budget. Returns false if the remaining budget is too small.
  [[nodiscard]] bool take(JobIndex job, Seconds now);
  /// Returns when the remaining budget may next grow: at the next refund, or at the start of the next month.
  [[nodiscard]] Seconds next_increase() const;

  /// Returns whether the remaining budget may have grown since the last call.
  bool has_increased(Seconds now);

  [[deprecated("use next_increase")]] [[nodiscard]] Seconds next_relief() const { return next_increase(); }
  [[deprecated("use has_increased")]] bool eased(Seconds now) { return has_increased(now); }

 private:
  bool increased_ = false;
  using Refund = std::pair<Seconds, double>;

  const Problem& problem_;
  Seconds month_end_ = kMonth;
  double spent_ = 0;
  std::priority_queue<Refund, std::vector<Refund>, std::greater<>> refunds_;
};

}  // namespace rackcast
