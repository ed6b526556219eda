#pragma once

#include "simcore/estimating/estimate_case.hpp"
#include "ui/widgets/forms/plan_form.hpp"

namespace rackcast::ui {

/// Adds the widgets that edit an estimate's `values`, which must outlive them.
void build_estimator_form(PlanForm& form, Subject subject, Fields::Values& values);

// The form for services uses the following too.

/// Returns a drop-down list of the built-in models, which can also open a config.json. `unset` labels the choice of
/// none.
[[nodiscard]] QWidget* model_box(PlanForm& form, const std::string& model, const QString& unset,
                                 const PlanForm::SetText& set);
/// Returns a drop-down list that chooses between concurrent users and a request trace.
[[nodiscard]] QWidget* requests_box(PlanForm& form, const std::string& file, const PlanForm::SetText& set);
[[nodiscard]] Choices serving_precisions();
[[nodiscard]] Choices serving_engines();
/// Returns the choices, with `id` added if it is not among them.
[[nodiscard]] Choices including(Choices choices, const std::string& id);

}  // namespace rackcast::ui
