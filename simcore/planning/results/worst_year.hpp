#pragma once

#include "simcore/planning/results/result.hpp"

namespace rackcast {

/// The year in which a candidate's queue is at its worst.
struct WorstYear {
  int year = 1;
  bool overloaded = false;            ///< the wait is then unbounded, whatever `wait_s` says
  std::optional<WaitSummary> wait_s;  ///< absent if no job ran
};

/// Returns the first overloaded year, or else the year with the longest 95th-percentile wait. It also serves results
/// that lack `worst_year`, such as those that version 0.2.0 saved.
[[nodiscard]] WorstYear worst_year_of(const CandidateResult& candidate);

/// Returns the first year in which some jobs cannot run, or null if all run in every year.
[[nodiscard]] const YearResult* first_year_too_small(const CandidateResult& candidate);

}  // namespace rackcast
