#pragma once

#include <string>

#include "simcore/planning/results/finished_year.hpp"

namespace rackcast::cli {

/// Returns a finished year as a row of a table that grows on the terminal. Year 1 brings the table's heading and key.
[[nodiscard]] std::string year_lines(const FinishedYear& year);

}  // namespace rackcast::cli
