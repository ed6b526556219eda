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

std::vector<Shortfall> shortfalls_of(const CandidateResult& candidate) {
  using enum Shortfall::Kind;
  std::vector<Shortfall> all;
  const auto has = [&](Shortfall::Kind kind) { return std::ranges::count(all, kind, &Shortfall::kind) > 0; };
  const auto add = [&](bool applies, const Shortfall& shortfall) {
    if (applies && !has(shortfall.kind)) all.push_back(shortfall);
  };
  for (const YearResult& year : candidate.by_year) {
    add(year.jobs_unrunnable > 0, {kTooSmall, year.year, year.jobs_unrunnable});
    add(year.overloaded, {kOverloaded, year.year});
    add(!has(kOverloaded) && !std::ranges::all_of(year.targets, &TargetYear::met), {kMissesTarget, year.year});
  }
  // Results of version 0.2.0 count the jobs that cannot run only for year 1.
  add(candidate.jobs_unrunnable > 0, {kTooSmall, 1, candidate.jobs_unrunnable});
  add(candidate.overloaded, {kOverloaded, 1});
  std::ranges::stable_sort(all, {}, &Shortfall::year);
  return all;
}

}  // namespace rackcast
