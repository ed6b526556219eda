#pragma once

#include "hardware_db/support/fields/field.hpp"
#include "hardware_db/support/text_table.hpp"
#include "simcore/planning/results/result.hpp"

namespace rackcast::ui {

/// Returns a sweep's main columns for reading, with labels and units. `swept` has the keys of its first columns.
[[nodiscard]] TextTable readable_sweep(const SweepTable& sweep, const std::vector<const Field*>& swept,
                                       const std::string& currency);

}  // namespace rackcast::ui
