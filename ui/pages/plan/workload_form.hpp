#pragma once

#include "ui/widgets/forms/field_form.hpp"

namespace rackcast::ui {

/// Adds the workload's settings to a form: the source of the jobs, how to read them, and the hardware that they ran on.
void build_workload_form(PlanForm& form, PlanDocument& document, OpenRows& open);

/// Asks the user for accounting files. Returns none if the user cancels.
[[nodiscard]] std::vector<std::filesystem::path> choose_traces(QWidget* parent);

/// Returns a small team's workload, as a starting point for a user with no trace.
[[nodiscard]] WorkloadProfile first_profile();

/// Returns a preview of the workload's first trace file, or nothing if it has none that can be shown.
[[nodiscard]] std::optional<Preview> preview_of(const WorkloadSpec& workload);

/// Adds a section with the keys of `workload.gpu_use`.
void add_gpu_use_form(PlanForm& form);

}  // namespace rackcast::ui
