#pragma once

#include "ui/widgets/forms/plan_form.hpp"

namespace rackcast::ui {

/// Adds a section that lists the workload's monitoring files, with buttons that add and remove them.
void add_monitoring_files(PlanForm& form, PlanDocument& document);
/// Adds the list of the calibration profiles of the hardware that the jobs ran on.
void add_recorded_profiles(PlanForm& form, PlanDocument& document);

}  // namespace rackcast::ui
