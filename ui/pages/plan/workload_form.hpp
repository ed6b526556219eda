#pragma once

#include "ui/widgets/plan_form.hpp"

namespace rackcast::ui {

/// Where the jobs come from, how to read them, and what they ran on.
void build_workload_form(PlanForm& form, PlanDocument& document);

/// Asks for accounting files. None where the user cancels.
[[nodiscard]] std::vector<std::filesystem::path> choose_traces(QWidget* parent);

/// A small team's work, as a starting point for someone with no trace.
[[nodiscard]] WorkloadProfile first_profile();

/// The built-in job classes, and the plan's own.
[[nodiscard]] Choices class_choices(const WorkloadSpec& workload);

/// Of its first file, where it has one that can be shown.
[[nodiscard]] std::optional<Preview> preview_of(const WorkloadSpec& workload);

}  // namespace rackcast::ui
