#pragma once

#include "hardware_db/support/text_table.hpp"
#include "simcore/planning/results/study_results.hpp"

namespace rackcast {

/// Formats a percentile of the worst year's wait, which is "unbounded" if that many samples are overloaded.
[[nodiscard]] std::string worst_wait_text(const CandidateRange& range, double Band::* percentile);

/// Tabulates the chances, and the P10, P50 and P90 of costs and waits, with one column for each candidate.
[[nodiscard]] TextTable range_table(const Uncertainty& uncertainty, const std::string& currency);
/// Tabulates the sensitivity analysis, with a row for each input at its P10 and another at its P90.
[[nodiscard]] TextTable tornado_table(const Uncertainty& uncertainty, const std::string& currency);

}  // namespace rackcast
