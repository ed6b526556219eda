#pragma once

#include "simcore/estimating/estimate_case.hpp"
#include "ui/widgets/plan_form.hpp"

namespace rackcast::ui {

/// Widgets that edit `values`, which must outlive them.
void build_estimator_form(PlanForm& form, Subject subject, Fields::Values& values);

// What that form shares with the one for services.

/// The built-in models, and a config.json to choose. `unset` offers the choice of none.
[[nodiscard]] QWidget* model_box(PlanForm& form, const std::string& model, const QString& unset,
                                 const PlanForm::SetText& set);
/// Users, or a request trace to choose.
[[nodiscard]] QWidget* requests_box(PlanForm& form, const std::string& file, const PlanForm::SetText& set);
[[nodiscard]] Choices serving_precisions();
[[nodiscard]] Choices serving_engines();
/// With `id` added where it is not among them.
[[nodiscard]] Choices including(Choices choices, const std::string& id);

}  // namespace rackcast::ui
