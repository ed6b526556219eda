#pragma once

#include "hardware_db/support/progress.hpp"
#include "hardware_db/support/text_table.hpp"
#include "simcore/planning/results/finished_year.hpp"

// Describes a command that is still running: its stage, and the years that it has finished.
namespace rackcast {

/// Returns the word by which programs know a stage, such as "replay".
[[nodiscard]] const char* stage_key(StageKind kind);
/// Says what a stage does, such as "Replaying year 2 of 5".
[[nodiscard]] std::string stage_text(const Stage& stage);

/// Says what the cells of `year_in_brief` hold.
inline constexpr const char* kYearInBriefTitle = "Offered load, and the time within which 95% of jobs start";
/// Sums up a candidate's year, as in "72%, 3.1 h" or "130%, overloaded".
[[nodiscard]] std::string year_in_brief(const CandidateInYear& candidate);

/// Tabulates the load, utilisation, waits and targets of one year, with a column for each candidate.
[[nodiscard]] TextTable finished_year_table(const FinishedYear& year);
/// Tabulates every year in brief, and marks those that have not finished. `finished` must not be empty.
[[nodiscard]] TextTable years_so_far_table(const std::vector<FinishedYear>& finished);

}  // namespace rackcast
