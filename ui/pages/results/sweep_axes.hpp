#pragma once

#include "ui/widgets/forms/field_form.hpp"

// Lets the user choose what a sweep varies by the labels of the forms, and type its values as in those forms.
namespace rackcast::ui {

/// An object of the plan whose keys a sweep can vary, such as the site or one node group.
struct SweepPart {
  std::string path;  ///< may have [*] for every item of a list; empty for the plan itself
  QString label;
  std::vector<const Field*> fields;
};

[[nodiscard]] std::vector<SweepPart> sweep_parts(const Plan& plan);

/// Rewrites a list or a range of numbers, as the user typed it for this key, as `rackcast sweep` takes it. Throws
/// InputError.
[[nodiscard]] std::string sweep_values(const Field& field, const QString& typed, const std::string& currency);

}  // namespace rackcast::ui
