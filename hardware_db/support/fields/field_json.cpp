#include "hardware_db/support/fields/field_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "hardware_db/support/json_writer.hpp"
#include "hardware_db/support/text.hpp"

// NOLINTBEGIN(misc-no-recursion): objects nest only as deep as their tables do, whatever the input
namespace rackcast {
namespace {

std::string read_text_value(const JsonField& json, const Field& field, const FieldScope& scope,
                            const std::filesystem::path& folder) {
  std::string text = json.text();
  if (field.names_file({.text = text})) return (folder / text).string();
  if (field.choice_kind.empty()) return text;
  std::vector<std::string> ids;
  for (FieldChoice& choice : field.choices(scope)) ids.push_back(std::move(choice.id));
  return json.one_of(field.choice_kind, ids);
}

FieldValue read_one_value(const JsonField& json, const Field& field, const FieldScope& scope,
                          const std::filesystem::path& folder) {
  const auto [least, most] = field.narrowed_range ? field.narrowed_range(scope) : field.range;
  switch (field.type) {
    case FieldType::kFlag: return {.number = json.flag() ? 1.0 : 0.0};
    case FieldType::kInteger:
      return {.number = static_cast<double>(json.integer(static_cast<int>(least), static_cast<int>(most)))};
    case FieldType::kNumber: return {.number = json.number(least, most)};
    case FieldType::kScalar: return {.text = json.as_typed()};
    default: return {.text = read_text_value(json, field, scope, folder)};
  }
}

/// Returns the JSON of each value of a field that is not a map, and checks the length of a list.
std::vector<JsonField> json_items(const JsonField& json, const Field& field) {
  if (field.shape != FieldShape::kList || (field.accepts_single_item && json.is_text())) return {json};
  std::vector<JsonField> items = json.elements();
  if (items.empty() && !field.empty_list_error.empty()) json.fail(field.empty_list_error);
  if (field.most_items && items.size() > *field.most_items) {
    json.fail(
        fmt::format("found {}. Keep at most {}.", counted(items.size(), "item"), counted(*field.most_items, "item")));
  }
  return items;
}

void read_key(const JsonField& object, const Field& field, const FieldScope& scope,
              const std::filesystem::path& folder) {
  const std::optional<JsonField> json = field.is_required ? object.at(field.key) : object.find(field.key);
  if (!json) return;
  if (const auto& condition = field.condition;
      condition && object.find(condition->key).has_value() != condition->is_set)
    json->fail(condition->error);
  read_field(*json, field, scope, folder);
}

JsonWriter::Json write_one_value(const FieldValue& value, const Field& field, const std::filesystem::path& folder) {
  if (field.type == FieldType::kFlag) return value.number != 0;
  if (field.type == FieldType::kInteger) return static_cast<int>(value.number);
  if (field.type == FieldType::kNumber) {
    const bool is_in_collection = field.shape == FieldShape::kList || field.shape == FieldShape::kMap;
    if (is_in_collection || field.keeps_decimal_point) return value.number;
    return JsonWriter::number(value.number);
  }
  if (const auto number = field.type == FieldType::kScalar ? to_number(value.text) : std::nullopt)
    return JsonWriter::number(*number);
  if (!field.names_file(value)) return value.text;
  const std::string path = path_from(folder, value.text);
  return field.names_file({.text = path}) ? path : "./" + path;  // or it would be read back as an id
}

/// Returns the JSON of one key, which is null or empty if the field holds nothing.
JsonWriter::Json write_key(const Field& field, const void* owner, const std::filesystem::path& folder) {
  JsonWriter::Json items;
  if (field.table) {
    for (std::size_t index = 0; index < field.count(owner); ++index)
      items.push_back(write_fields(*field.table, field.item(owner, index), folder));
  } else if (field.shape == FieldShape::kMap) {
    std::map<std::string, JsonWriter::Json> entries;  // inserting into an ordered object one by one is quadratic
    for (const FieldValue& value : field.values(owner)) entries[value.name] = write_one_value(value, field, folder);
    return entries;
  } else {
    for (const FieldValue& value : field.values(owner)) items.push_back(write_one_value(value, field, folder));
  }
  const bool is_bare = items.size() == 1 && (field.shape != FieldShape::kList || field.accepts_single_item);
  return std::move(is_bare ? items.front() : items);
}

}  // namespace

void read_field(const JsonField& json, const Field& field, const FieldScope& scope,
                const std::filesystem::path& folder) {
  void* owner = scope.innermost();
  if (field.table) {
    for (const JsonField& item : json_items(json, field))
      read_fields(item, *field.table, scope.with(*field.table->type, field.append(owner)), folder);
  } else {
    FieldValues values;
    if (field.shape == FieldShape::kMap) {
      for (const auto& [name, item] : json.members())
        values.emplace_back(read_one_value(item, field, scope, folder)).name = name;
    } else {
      for (const JsonField& item : json_items(json, field))
        values.push_back(read_one_value(item, field, scope, folder));
    }
    field.set_values(owner, values);
  }
  if (field.check) field.check(json, scope);
}

void read_fields(const JsonField& json, const StructTable& table, const FieldScope& scope,
                 const std::filesystem::path& folder) {
  std::vector<std::string_view> keys(table.fields.size());
  std::ranges::transform(table.fields, keys.begin(), &Field::key);
  json.allow(keys);
  for (const Field& field : table.fields) {
    if (field.is_read_first) read_key(json, field, scope, folder);
  }
  if (table.prepare) table.prepare(json, scope);
  for (const Field& field : table.fields) {
    if (!field.is_read_first) read_key(json, field, scope, folder);
  }
  if (table.finish) table.finish(json, scope);
}

nlohmann::ordered_json write_fields(const StructTable& table, const void* object, const std::filesystem::path& folder) {
  auto json = JsonWriter::Json::object();
  for (const Field& field : table.fields) {
    if (!table.applies(field, object)) continue;
    JsonWriter::Json value = write_key(field, object, folder);
    if (!value.empty() && (field.is_always_written || value != write_key(field, table.defaults.get(), folder)))
      json[field.key] = std::move(value);
  }
  return json;
}

}  // namespace rackcast
// NOLINTEND(misc-no-recursion)
