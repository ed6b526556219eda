#include "ui/widgets/forms/plan_paths.hpp"

#include <QVariant>
#include <QWidget>
#include <algorithm>

#include "hardware_db/support/text.hpp"

namespace rackcast::ui {
namespace {

constexpr const char* kPlanPathProperty = "plan_path";

}  // namespace

QWidget* with_path(QWidget* widget, const std::string& path) {
  widget->setProperty(kPlanPathProperty, QString::fromStdString(path));
  return widget;
}

std::string path_of(const QWidget* widget) { return widget->property(kPlanPathProperty).toString().toStdString(); }

bool is_within(const std::string& path, const std::string& outer) {
  if (outer.empty() || !path.starts_with(outer)) return false;
  return path.size() == outer.size() || path[outer.size()] == '.' || path[outer.size()] == '[';
}

std::string parent_path(const std::string& path) {
  const std::size_t last = path.find_last_of(".[");
  return last == std::string::npos ? std::string() : path.substr(0, last);
}

std::string item_path(const std::string& list, std::size_t index) { return list + '[' + std::to_string(index) + ']'; }

bool FieldPlace::is_set() const {
  const void* owner = scope.innermost();
  if (field->table) return field->shape != FieldShape::kSingle && field->count(owner) > 0;
  return field->values(owner) != field->values(defaults);
}

std::optional<FieldPlace> find_field(const FieldScope& root, const std::string& path) {
  FieldPlace place{.table = &plan_fields(), .scope = root, .defaults = plan_fields().defaults.get()};
  std::size_t index = 0;
  for (const std::string_view step : split(path, '.')) {
    if (const Field* object = place.field) {
      if (!object->table || index >= object->count(place.scope.innermost())) return std::nullopt;
      place.table = object->table.get();
      place.defaults =
          object->shape == FieldShape::kSingle ? object->item(place.defaults, 0) : place.table->defaults.get();
      place.scope = place.scope.with(*place.table->type, object->item(place.scope.innermost(), index));
    }
    const auto [key, subscript] = split_once(step, '[');
    const auto found = std::ranges::find(place.table->fields, key, &Field::key);
    if (found == place.table->fields.end()) return std::nullopt;
    place.field = &*found;
    index = static_cast<std::size_t>(std::clamp(to_number(split_once(subscript, ']').first).value_or(0), 0.0, 1e9));
  }
  return place.field != nullptr ? std::optional(place) : std::nullopt;
}

}  // namespace rackcast::ui
