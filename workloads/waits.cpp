#include "workloads/waits.hpp"

#include <algorithm>

#include "hardware_db/support/large.hpp"

namespace rackcast {

namespace {

using Values = std::vector<double>;

/// Returns a quantile of values of which none before `unsorted` is larger than any after it. A quantile before
/// `unsorted` must be in its sorted place already. Moves `unsorted` forward, so that a higher one has less to search.
double next_quantile(Values& values, Values::iterator& unsorted, double share) {
  const double position = share * static_cast<double>(values.size() - 1);
  const auto index = static_cast<std::ptrdiff_t>(position);
  const auto lower = values.begin() + index;
  if (lower >= unsorted) {
    std::nth_element(unsorted, lower, values.end());
    unsorted = lower;
  }
  if (lower + 1 == values.end()) return *lower;
  const double upper = lower + 1 < unsorted ? lower[1] : *std::min_element(lower + 1, values.end());
  return *lower + (position - static_cast<double>(index)) * (upper - *lower);
}

}  // namespace

double quantile(std::vector<double>& values, double share) {
  auto unsorted = values.begin();
  return next_quantile(values, unsorted, share);
}

std::optional<WaitSummary> summarise_waits(std::vector<double> seconds) {
  if (seconds.empty()) return std::nullopt;
  double sum = 0;
  double least = seconds.front();
  double most = least;
  for (const double wait : seconds) {
    sum += wait;
    least = std::min(least, wait);
    most = std::max(most, wait);
  }
  // Many jobs do not wait at all. Moving the others to the end leaves less to search, and needs no branch.
  auto unsorted = seconds.end();
  for (auto wait = seconds.end(); wait != seconds.begin();) {
    const double value = *--wait;
    *std::prev(unsorted) = value;
    unsorted -= value > least ? 1 : 0;
  }
  std::fill(seconds.begin(), unsorted, least);
  const double median = next_quantile(seconds, unsorted, 0.5);
  return WaitSummary{sum / static_cast<double>(seconds.size()), median, next_quantile(seconds, unsorted, 0.95), most};
}

std::optional<WaitSummary> recorded_waits(const Trace& trace, WaitFrom from) {
  std::vector<double> seconds;
  reserve_large(seconds, trace.jobs.size());
  for (const Job& job : trace.jobs) {
    const Seconds held = from == WaitFrom::kEligible ? job.eligible - job.submit : Seconds{};
    if (job.wait) seconds.push_back((*job.wait - held).value());
  }
  return summarise_waits(std::move(seconds));
}

}  // namespace rackcast
