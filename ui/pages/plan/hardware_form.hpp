#pragma once

#include "ui/widgets/forms/field_form.hpp"

namespace rackcast::ui {

/// Adds the parts of a form that a candidate and the existing estate share. It lives only while the form is built.
class HardwareForm {
 public:
  /// Edits the candidate at `index`, or without one the existing estate, which the plan must then have.
  HardwareForm(PlanForm& form, std::optional<std::size_t> index, OpenRows& open);

  /// Returns the form of the candidate or the estate, for its other keys.
  [[nodiscard]] FieldForm& fields() { return fields_; }

  void add_node_groups();
  void add_network_and_storage();
  /// Adds the candidate's early retirements, and the empty slots of the estate that it fills.
  void add_estate_changes();
  /// Adds folds for cloud bursting and GPU sharing, and for every key that has no row yet.
  void add_other_settings();

 private:
  [[nodiscard]] const Candidate& shown() const;
  /// Returns the estate that the candidate extends, or null if there is none or the estate itself is edited.
  [[nodiscard]] const Candidate* extended() const;
  [[nodiscard]] QWidget* gpu_box(const FieldForm& group, std::size_t row) const;
  void add_changes(const char* key, std::vector<EstateChange> Candidate::* list, const Choices& groups,
                   const QString& item_name, const QString& add_label);
  void add_sharing();
  void add_operating_rules();

  PlanForm& form_;
  std::optional<std::size_t> index_;
  OpenRows& open_;
  FieldForm fields_;
};

}  // namespace rackcast::ui
