#include "simcore/planning/results/worst_year.hpp"

#include <algorithm>

namespace rackcast {

WorstYear worst_year_of(const CandidateResult& candidate) {
  const std::vector<YearResult>& years = candidate.by_year;
  if (const auto year = std::ranges::find(years, true, &YearResult::overloaded); year != years.end())
    return {year->year, true, year->wait_s};
  if (candidate.worst_wait_s) return {candidate.worst_year, candidate.overloaded, candidate.worst_wait_s};
  WorstYear worst{1, candidate.overloaded, candidate.wait_s};
  for (const YearResult& year : years) {
    if (year.wait_s && year.wait_s->p95 > worst.wait_s.value_or(WaitSummary{}).p95 && !worst.overloaded)
      worst = {year.year, false, year.wait_s};
  }
  return worst;
}

const YearResult* first_year_too_small(const CandidateResult& candidate) {
  const auto year = std::ranges::find_if(candidate.by_year, [](const YearResult& y) { return y.jobs_unrunnable > 0; });
  return year == candidate.by_year.end() ? nullptr : &*year;
}

}  // namespace rackcast
