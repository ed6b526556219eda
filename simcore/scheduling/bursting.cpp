#include "simcore/scheduling/bursting.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rackcast {
namespace {

double cost_of(const Problem& problem, JobIndex job, Seconds recorded) {
  return problem.shape_of(job).rent_per_hour * (recorded / kHour);
}

}  // namespace

bool BurstBudget::permits(JobIndex job) const {
  const auto& burst = problem_.burst;
  if (!burst || (!burst->permitted.empty() && !burst->permitted[problem_.jobs[job].source])) return false;
  return !burst->monthly_cap || cost_of(problem_, job, problem_.jobs[job].limit) <= *burst->monthly_cap;
}

bool BurstBudget::take(JobIndex job, Seconds now) {
  const auto cap = problem_.burst ? problem_.burst->monthly_cap : std::nullopt;
  if (!cap) return true;
  if (now >= month_end_) {
    month_end_ = (std::floor(now / kMonth + 1e-9) + 1) * kMonth;
    spent_ = 0;
    refunds_ = {};
    increased_ = true;
  }
  for (; !refunds_.empty() && refunds_.top().first <= now; refunds_.pop()) {
    spent_ -= refunds_.top().second;
    increased_ = true;
  }
  const QueuedJob& queued = problem_.jobs[job];
  const double booked = cost_of(problem_, job, queued.limit);
  if (spent_ + booked > *cap * (1 + 1e-12)) return false;
  spent_ += booked;
  refunds_.emplace(now + queued.runtime * problem_.shape_of(job).cloud_time_scale,
                   booked - cost_of(problem_, job, queued.runtime));
  return true;
}

bool BurstBudget::has_increased(Seconds now) { return std::exchange(increased_, false) || now >= next_increase(); }

Seconds BurstBudget::next_increase() const {
  return refunds_.empty() ? month_end_ : std::min(month_end_, refunds_.top().first);
}

}  // namespace rackcast
