#pragma once

#include <string>
#include <string_view>

#include "workloads/trace.hpp"

namespace rackcast {

/// Replaces users, accounts and job ids with numbers in order of appearance. Removes job names, and any input quoted in
/// the warnings.
void anonymise(Trace& trace);

/// Writes the trace as CSV text, from which `read_trace` reads the same jobs back.
[[nodiscard]] std::string to_csv(const Trace& trace);

/// Escapes text as one CSV cell. Text that a spreadsheet would evaluate as a formula gets a leading apostrophe.
[[nodiscard]] std::string csv_cell(std::string_view text);

}  // namespace rackcast
