#pragma once

#include <initializer_list>
#include <set>

#include "simcore/planning/plan/plan_fields.hpp"
#include "ui/widgets/plan_form.hpp"

namespace rackcast::ui {

/// Adds the keys of one object of the plan to a form. Each widget takes its label, range, choices, placeholder and
/// tooltip from the field table. A page places the keys that it cares about and then calls `other_rows`, so that a new
/// key appears without a change to the page. Naming a key that the table lacks throws std::logic_error.
class FieldForm {
 public:
  using Keys = std::initializer_list<const char*>;

  /// Starts at the top level of the plan. `form` must outlive this object and its children.
  explicit FieldForm(PlanForm& form);

  /// Returns the form of the object under `key`, or of one item if that is a list. The object must exist.
  [[nodiscard]] FieldForm child(const char* key, std::size_t index = 0) const;
  [[nodiscard]] const Field& field(const char* key) const { return table_->at(key); }
  [[nodiscard]] Choices choices(const char* key) const { return choices_of(field(key)); }
  /// Returns the text for the entry of a drop-down list that leaves `key` unset.
  [[nodiscard]] QString unset_choice(const char* key) const { return unset_choice(field(key)); }

  void rows(Keys keys);
  /// Adds a row with the page's own widget, and the key's label and tooltip.
  void row(const char* key, QWidget* widget);
  /// Keeps keys out of `other_rows`.
  void skip(Keys keys);
  /// Adds a row for each key that has none yet and that currently applies, except for objects and paths.
  void other_rows();

  /// Adds a drop-down list that creates or removes the optional object under `key`, and then that object's rows.
  void optional_rows(const char* key, const QString& off, const QString& on);

  /// Adds a grid for the list under `key`, with a row per item and a column per key. The add button appends `fresh`.
  template <typename Item>
  void list(const char* key, const QString& add_label, const Item& fresh) {
    add_list(field(key), add_label, [fresh](const FieldScope& added) { added.get<Item>() = fresh; });
  }

 private:
  using SetValues = std::function<void(Plan&, const FieldValues&)>;

  [[nodiscard]] Choices choices_of(const Field& field) const;
  [[nodiscard]] QString default_text(const Field& field) const;
  [[nodiscard]] QString unset_choice(const Field& field) const;
  [[nodiscard]] QWidget* editor(const Field& field, const QString& flag_label) const;
  [[nodiscard]] QWidget* text_editor(const Field& field, const FieldValues& values, const SetValues& set) const;
  [[nodiscard]] QWidget* list_editor(const Field& field, const FieldValues& values, const SetValues& set) const;
  void add_row(const Field& field);
  void add_list(const Field& list, const QString& add_label, const std::function<void(const FieldScope&)>& fill);

  PlanForm* form_;
  std::shared_ptr<PlanContext> context_;
  const StructTable* table_ = &plan_fields();
  FieldScope scope_;                    // leads to the object in the form's copy of the plan
  std::function<void*(Plan&)> locate_;  // finds the same object in the plan that is being edited
  std::set<std::string> placed_;
};

/// Returns the choices that forms offer, which leaves out synonyms.
[[nodiscard]] Choices offered_choices(const FieldChoices& choices);

}  // namespace rackcast::ui
