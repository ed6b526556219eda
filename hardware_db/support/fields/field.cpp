#include "hardware_db/support/fields/field.hpp"

#include <algorithm>
#include <stdexcept>

namespace rackcast {
namespace {

/// Finds a member for reading. `Field::locate` only computes an address, so it is safe on a constant object.
void* locate_in_constant(const Field& field, const void* owner) { return field.locate(const_cast<void*>(owner)); }

}  // namespace

FieldScope FieldScope::with(const std::type_info& type, void* object) const {
  FieldScope inner = *this;
  inner.objects_.emplace_back(&type, object);
  return inner;
}

void* FieldScope::find(const std::type_info& type) const {
  const auto found =
      std::find_if(objects_.rbegin(), objects_.rend(), [&](const auto& entry) { return *entry.first == type; });
  if (found == objects_.rend()) throw std::logic_error(std::string("no enclosing object has the type ") + type.name());
  return found->second;
}

std::string Field::caption() const { return unit.empty() ? label : label + " (" + unit + ')'; }

FieldChoices Field::choices(const FieldScope& scope) const {
  return scoped_choices ? scoped_choices(scope) : fixed_choices;
}

bool Field::names_file(const FieldValue& value) const {
  return type == FieldType::kPath || (is_file_name != nullptr && is_file_name(value.text));
}

std::size_t Field::count(const void* owner) const {
  return table ? access.count(locate_in_constant(*this, owner)) : values(owner).size();
}

FieldValues Field::values(const void* owner) const {
  FieldValues all = access.get(locate_in_constant(*this, owner));
  if (!is_enum) return all;
  for (FieldValue& value : all) value = {.text = fixed_choices.at(static_cast<std::size_t>(value.number)).id};
  return all;
}

void Field::set_values(void* owner, const FieldValues& values) const {
  if (!is_enum) return access.set(locate(owner), values);
  FieldValues indices;
  for (const FieldValue& value : values) {
    const auto choice = std::ranges::find(fixed_choices, value.text, &FieldChoice::id);
    if (choice == fixed_choices.end()) throw std::logic_error(key + " has no choice " + value.text);
    indices.push_back({.number = static_cast<double>(choice - fixed_choices.begin())});
  }
  access.set(locate(owner), indices);
}

void* Field::item(void* owner, std::size_t index) const { return access.item(locate(owner), index); }

const void* Field::item(const void* owner, std::size_t index) const {
  return access.item(locate_in_constant(*this, owner), index);
}

void* Field::append(void* owner) const { return access.append(locate(owner), table->defaults.get()); }

void Field::erase(void* owner, std::size_t index) const { access.erase(locate(owner), index); }

const Field& StructTable::at(std::string_view key) const {
  const auto found = std::ranges::find(fields, key, &Field::key);
  if (found == fields.end()) throw std::logic_error("no field has the key " + std::string(key));
  return *found;
}

bool StructTable::applies(const Field& field, const void* owner) const {
  if (!field.condition) return true;
  const Field& other = at(field.condition->key);
  const bool is_empty_text =
      other.type == FieldType::kText && other.shape == FieldShape::kSingle && other.values(owner).front().text.empty();
  return (other.count(owner) > 0 && !is_empty_text) == field.condition->is_set;
}

// NOLINTNEXTLINE(misc-no-recursion): the tables bound the depth, whatever the input
void visit_fields(const StructTable& table, const FieldScope& scope, const FieldVisitor& visit) {
  void* owner = scope.innermost();
  for (const Field& field : table.fields) {
    visit(field, scope);
    for (std::size_t index = 0; field.table && index < field.count(owner); ++index)
      visit_fields(*field.table, scope.with(*field.table->type, field.item(owner, index)), visit);
  }
}

}  // namespace rackcast
