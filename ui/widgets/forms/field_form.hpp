#pragma once

#include <initializer_list>
#include <set>

#include "ui/widgets/forms/plan_form.hpp"
#include "ui/widgets/forms/plan_paths.hpp"

namespace rackcast::ui {

class FieldForm;

/// Remembers which rows of a page's lists show their other keys, across rebuilds of its form.
struct OpenRows {
  using Row = std::pair<std::string, std::size_t>;  ///< the list's key, and the item's index

  std::function<void()> rebuild;  ///< builds the page's form again
  std::set<Row> rows;
  std::map<std::string, std::size_t> pages;  ///< by its key, the page that a long list shows
};

/// Says how a list of objects is shown. By default every key has a column.
struct ListLayout {
  std::vector<const char*> columns;
  QString item_name;         ///< tells the cells' accessible names from those of the page's other lists
  OpenRows* open = nullptr;  ///< if set, a button in each row shows the keys that have no column
  int details_per_line = 4;
  std::vector<const char*> only_if_set;  ///< keys that make little sense here, and are shown only to be cleared
  std::size_t fewest = 0;                ///< the items that cannot be removed
  /// May return the page's own widget for a key of the item at an index, or null for the usual one.
  std::function<QWidget*(const FieldForm& item, const Field& field, std::size_t index)> editor;
  PlanForm::RemoveRow before_removal;  ///< may remove what refers to the item that is about to go
};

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
  /// Returns the plan path of one of this object's keys, such as "site.pue".
  [[nodiscard]] std::string path(const std::string& key) const { return path_.empty() ? key : path_ + '.' + key; }
  [[nodiscard]] Choices choices(const char* key) const { return choices_of(field(key)); }
  /// Returns the text for the entry of a drop-down list that leaves `key` unset.
  [[nodiscard]] QString unset_choice(const char* key) const { return unset_choice(field(key)); }

  /// Replaces the text that says what applies while `key` is unset.
  void describe_default(const char* key, const QString& text) { defaults_[&field(key)] = text; }

  void rows(Keys keys);
  /// Adds a row with the page's own widget, and the key's label and tooltip.
  void row(const char* key, QWidget* widget);
  /// Keeps keys out of `other_rows`.
  void skip(Keys keys);
  /// Adds a row for each key that has none yet and that currently applies, except for objects and paths. Expert
  /// keys go into a fold of their own, unless the form is in one already.
  void other_rows();
  /// Works as `other_rows`, but leaves the expert keys for a later call.
  void basic_rows();

  /// Adds a drop-down list that creates or removes the optional object under `key`, and then that object's rows.
  void optional_rows(const char* key, const QString& off, const QString& on);

  /// Adds a grid for the list under `key`, with a row per item. The add button appends `fresh`, and is left out if it
  /// has no label.
  template <typename Item>
  void list(const char* key, const QString& add_label, const Item& fresh, const ListLayout& layout = {}) {
    add_list(field(key), add_label, layout, [fresh](const FieldScope& added) { added.get<Item>() = fresh; });
  }

 private:
  using SetValues = std::function<void(Plan&, const FieldValues&)>;

  [[nodiscard]] Choices choices_of(const Field& field) const;
  [[nodiscard]] QString default_text(const Field& field) const;
  [[nodiscard]] std::vector<const Field*> unplaced_fields() const;
  [[nodiscard]] QWidget* described(QWidget* widget, const Field& field) const;
  [[nodiscard]] QWidget* number_editor(const Field& field, const FieldValues& values, const SetValues& set) const;
  [[nodiscard]] QWidget* choice_editor(const Field& field, const SetValues& set) const;
  [[nodiscard]] QWidget* presence_box(const Field& object, const QString& off, const QString& on) const;
  [[nodiscard]] QString unset_choice(const Field& field) const;
  [[nodiscard]] QWidget* editor(const Field& field, const QString& flag_label) const;
  [[nodiscard]] QWidget* text_editor(const Field& field, const FieldValues& values, const SetValues& set) const;
  [[nodiscard]] QWidget* list_editor(const Field& field, const FieldValues& values, const SetValues& set) const;
  void add_row(const Field& field);
  [[nodiscard]] QWidget* cell(const Field& field, std::size_t index, const ListLayout& layout,
                              const QString& flag_label) const;
  [[nodiscard]] QWidget* details_panel(const std::vector<const Field*>& fields, std::size_t index,
                                       const ListLayout& layout) const;
  [[nodiscard]] QWidget* more_button(const std::vector<const Field*>& fields, OpenRows& open,
                                     const OpenRows::Row& row) const;
  void add_grid(const Field& list, const ListLayout& layout, const PlanForm::RemoveRow& remove);
  void add_list(const Field& list, const QString& add_label, const ListLayout& layout,
                const std::function<void(const FieldScope&)>& fill);

  PlanForm* form_;
  std::shared_ptr<PlanContext> context_;
  const StructTable* table_ = &plan_fields();
  FieldScope scope_;                    // leads to the object in the form's copy of the plan
  std::function<void*(Plan&)> locate_;  // finds the same object in the plan that is being edited
  std::string path_;
  std::set<std::string> placed_;
  std::map<const Field*, QString> defaults_;
};

/// Translates a label or help text of a field table.
[[nodiscard]] QString translated(const std::string& text);
/// Returns a key's label in forms. It has the unit, unless the editor shows that, as for money and percentages.
[[nodiscard]] QString form_caption(const Field& field);
/// Returns how a numeric key is shown and typed.
[[nodiscard]] NumberFormat number_format(const Field& field);
/// Returns whether one widget can edit the field, which is so unless it holds objects or paths.
[[nodiscard]] inline bool has_plain_editor(const Field& field) {
  return !field.table && field.type != FieldType::kPath;
}
/// Puts the field's help before the widget's own tooltip, which gives the range of a number. Returns the widget.
QWidget* with_field_help(QWidget* widget, const Field& field);

/// Returns the choices that forms offer, which leaves out synonyms.
[[nodiscard]] Choices offered_choices(const FieldChoices& choices);

}  // namespace rackcast::ui
