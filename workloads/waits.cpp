#include "workloads/waits.hpp"

#include <algorithm>
#include <numeric>
#include "hardware_db/support/large.hpp"

namespace rackcast {

double quantile(std::vector<double>& values, double share) {
  const double position = share * static_cast<double>(values.size() - 1);
  const auto index = static_cast<std::ptrdiff_t>(position);
  const auto lower = values.begin() + index;
  std::nth_element(values.begin(), lower, values.end());
  if (lower + 1 == values.end()) return *lower;
  return *lower + (position - static_cast<double>(index)) * (*std::min_element(lower + 1, values.end()) - *lower);
}

std::optional<WaitSummary> summarise_waits(std::vector<double> seconds) {
  if (seconds.empty()) return std::nullopt;
  const double mean = std::accumulate(seconds.begin(), seconds.end(), 0.0) / static_cast<double>(seconds.size());
  return WaitSummary{mean, quantile(seconds, 0.5), quantile(seconds, 0.95), std::ranges::max(seconds)};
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
