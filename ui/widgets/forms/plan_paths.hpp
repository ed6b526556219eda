#pragma once

#include <QString>
#include <optional>
#include <string>

#include "simcore/planning/plan/plan_fields.hpp"

class QWidget;

// Plan paths, such as "candidates[2].nodes[0].count", connect a form's widgets to the keys that they edit.
namespace rackcast::ui {

/// Records that a widget edits the key or the list item at `path`. Returns the widget.
QWidget* with_path(QWidget* widget, const std::string& path);
/// Returns the path that a widget edits, or an empty string.
[[nodiscard]] std::string path_of(const QWidget* widget);

/// Returns whether `path` is `outer` or leads into it.
[[nodiscard]] bool is_within(const std::string& path, const std::string& outer);
/// Returns the path without its last key or index.
[[nodiscard]] std::string parent_path(const std::string& path);
[[nodiscard]] std::string item_path(const std::string& list, std::size_t index);

/// A key in one object of a plan.
struct FieldPlace {
  const Field* field = nullptr;
  const StructTable* table = nullptr;
  FieldScope scope;                ///< its innermost object has the key
  const void* defaults = nullptr;  ///< that object as it is in a plan that leaves its keys out

  /// Returns whether the key has a value other than its default.
  [[nodiscard]] bool is_set() const;
};

/// Follows a path from the plan, which is the innermost object of `root`. Returns nothing if it leads to no key.
[[nodiscard]] std::optional<FieldPlace> find_field(const FieldScope& root, const std::string& path);

/// Returns whether the key holds money. Its unit is then "currency", or for example "currency/kWh".
[[nodiscard]] inline bool is_money(const Field& field) { return field.unit.starts_with("currency"); }

}  // namespace rackcast::ui
