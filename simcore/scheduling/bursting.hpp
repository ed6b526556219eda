#pragma once

#include <queue>

#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// What the cloud may still be given this month. A job counts with its time limit until it has ended, since no
/// scheduler knows its run time before, and all of it counts in the month in which it left.
class BurstBudget {
 public:
  static constexpr Seconds kMonth = kYear / 12;

  explicit BurstBudget(const Problem& problem) : problem_(problem) {}

  /// Whether the rule covers the job at all.
  [[nodiscard]] bool permits(JobIndex job) const;
  /// Books the job, where what is left covers it.
  [[nodiscard]] bool take(JobIndex job, Seconds now);
  /// When more may be left than at the last refusal: as a job ends early, or with a new month.
  [[nodiscard]] Seconds next_relief() const;

  /// Whether anything has come back since this was last asked.
  bool eased(Seconds now);

 private:
  bool has_eased_ = false;
  using Refund = std::pair<Seconds, double>;

  const Problem& problem_;
  Seconds month_end_ = kMonth;
  double spent_ = 0;
  std::priority_queue<Refund, std::vector<Refund>, std::greater<>> refunds_;
};

}  // namespace rackcast
