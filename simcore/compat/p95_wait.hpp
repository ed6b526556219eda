#pragma once

#include <string>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/results/result.hpp"

namespace rackcast::doc {

/// Formats the 95th percentile of a candidate's queue wait in year 1, which is "unbounded" if that year is overloaded.
[[nodiscard]] inline std::string p95_wait(const CandidateResult& candidate) {
  if (candidate.overloaded) return "unbounded";
  return candidate.wait_s ? in_words(Seconds(candidate.wait_s->p95)) : "–";
}

}  // namespace rackcast::doc
