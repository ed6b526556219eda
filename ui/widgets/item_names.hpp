#pragma once

#include "simcore/reports/findings/plan_labels.hpp"

namespace rackcast::ui {

/// Returns the names of the open plan's candidates and services, by which `for_window` calls them. PlanDocument sets
/// them.
[[nodiscard]] ItemNames& item_names();

}  // namespace rackcast::ui
