#pragma once

#include "ui/widgets/forms/plan_form.hpp"

namespace rackcast::ui {

/// Shows the partitions and QoS of the plan's Slurm folder, with a button that copies all its rules into the plan.
void add_slurm_rules(PlanForm& form, PlanDocument& document);

}  // namespace rackcast::ui
