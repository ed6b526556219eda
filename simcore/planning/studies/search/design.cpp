// The figures by which a search judges one design.
#include <algorithm>

#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/studies/search/explorer.hpp"

namespace rackcast {

Standing Design::standing() const {
  if (!result) return {sketch.tco, 0, sketch.capacity};
  const double wait_s = result->worst_wait_s.value_or(result->wait_s.value_or(WaitSummary{})).p95;
  return {result->tco.amount() + outlook.extra_cost, std::max(wait_s, outlook.wait_s),
          result->capacity_reference_gpu_hours};
}

bool Design::is_sound() const {
  const auto falls_short = [](const YearResult& year) { return year.overloaded || year.jobs_unrunnable > 0; };
  const auto is_unserved = [](const Finding& finding) { return finding.code == code::kServiceUnserved; };
  return result && !result->error && !result->overloaded && result->jobs_unrunnable == 0 &&
         std::ranges::none_of(result->by_year, falls_short) && std::ranges::none_of(result->findings, is_unserved);
}

bool Design::is_complete() const { return result && std::ranges::count(is_replayed, false) == 0; }

double Design::cloud_share() const {
  if (!result || result->by_year.empty()) return 0;
  double sum = 0;
  for (const YearResult& year : result->by_year) sum += year.cloud_share;
  return sum / static_cast<double>(result->by_year.size());
}

}  // namespace rackcast
