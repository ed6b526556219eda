#pragma once

#include "ui/widgets/forms/plan_form.hpp"

namespace rackcast::ui {

/// Adds a grid that gives the catalogue's GPU for each of Slurm's GPU types. It edits `recorded_on.by_type`.
void add_gpus_by_type(PlanForm& form);
/// Adds a grid that gives the GPU on which each partition's jobs ran. It edits `recorded_on.by_partition`.
void add_gpus_by_partition(PlanForm& form);

}  // namespace rackcast::ui
