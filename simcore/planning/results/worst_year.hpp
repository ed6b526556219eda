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

/// A way in which a candidate fails its workload, and the first year in which it does.
struct Shortfall {
  enum class Kind : std::uint8_t { kTooSmall, kOverloaded, kMissesTarget };
  Kind kind = Kind::kTooSmall;
  int year = 1;
  std::size_t jobs = 0;  ///< that cannot run, for kTooSmall
};

/// Lists each kind of shortfall that a candidate has, by year. A target is listed only if it is missed before the
/// fleet is overloaded, since overload misses every target.
[[nodiscard]] std::vector<Shortfall> shortfalls_of(const CandidateResult& candidate);

}  // namespace rackcast
