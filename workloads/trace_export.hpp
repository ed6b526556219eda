#pragma once

#include <string>
#include <string_view>

#include "workloads/trace.hpp"

namespace rackcast {

/// Replaces users, accounts and job ids by numbers in order of appearance, and drops job names.
void anonymise(Trace& trace);

/// The trace as a CSV file that reads back to the same jobs.
[[nodiscard]] std::string to_csv(const Trace& trace);

/// User text as one CSV cell that a spreadsheet will not take for a formula.
[[nodiscard]] std::string csv_cell(std::string_view text);

}  // namespace rackcast
