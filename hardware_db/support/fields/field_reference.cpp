#include "hardware_db/support/fields/field_reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "hardware_db/support/json_writer.hpp"
#include "hardware_db/support/text.hpp"

// NOLINTBEGIN(misc-no-recursion): the tables bound the depth
namespace rackcast {
namespace {

std::string reference_number(double number) {
  if (std::abs(number) >= 1e10) return fmt::format("{:g}", number);
  return number == std::floor(number) ? grouped(number) : fmt::format("{}", number);
}

/// Says what applies while a key is left out. Returns nothing if the key is required, or is then simply empty.
std::string describe_absence(const Field& field, const FieldScope& scope) {
  if (field.describe_default) return field.describe_default(scope);
  if (field.is_required || field.table) return {};
  const FieldValues values = field.values(scope.innermost());
  if (values.empty()) return {};
  if (field.type == FieldType::kFlag) return values.front().number != 0 ? "true" : "false";
  return field.is_numeric() ? reference_number(values.front().number) : values.front().text;
}

/// Returns a field's help, followed by that of its choices.
std::string full_help(const Field& field) {
  std::string text = field.help;
  for (const FieldChoice& choice : field.fixed_choices) {
    if (!choice.help.empty()) text += fmt::format(" `{}`: {}", choice.id, choice.help);
  }
  return text;
}

class SchemaWriter {
 public:
  using Json = JsonWriter::Json;

  Json object_schema(const StructTable& table, const FieldScope& outer) {
    const FieldScope scope = outer.with(*table.type, table.defaults.get());
    Json required;
    Json properties;
    for (const Field& field : table.fields) {
      if (field.is_required) required.push_back(field.key);
      Json& property = properties[field.key] = {{"title", field.caption()}, {"description", describe(field, scope)}};
      property.update(field_rules(field, scope));
    }
    return JsonWriter()
        .put("type", "object")
        .put("required", required)
        .put("additionalProperties", false)
        .put("properties", properties)
        .done();
  }

  [[nodiscard]] const Json& definitions() const { return definitions_; }

 private:
  static std::string describe(const Field& field, const FieldScope& scope) {
    std::string text = full_help(field);
    if (!field.choice_note.empty()) text += fmt::format(" Value: {}.", field.choice_note);
    if (const std::string absence = describe_absence(field, scope); !absence.empty())
      text += fmt::format(" Default: {}.", absence);
    return text;
  }

  Json field_rules(const Field& field, const FieldScope& scope) {
    Json item = field.table ? nested_rules(*field.table, scope) : value_rules(field);
    if (field.shape == FieldShape::kMap) return {{"type", "object"}, {"additionalProperties", item}};
    if (field.shape != FieldShape::kList) return item;
    Json list{{"type", field.accepts_single_item ? Json::array({"string", "array"}) : Json("array")}};
    if (!field.empty_list_error.empty()) list["minItems"] = 1;
    if (field.most_items) list["maxItems"] = *field.most_items;
    list["items"] = std::move(item);
    return list;
  }

  Json nested_rules(const StructTable& table, const FieldScope& scope) {
    Json rules = object_schema(table, scope);
    if (table.shared_name.empty()) return rules;
    definitions_[table.shared_name] = std::move(rules);
    return {{"$ref", "#/definitions/" + table.shared_name}};
  }

  static Json value_rules(const Field& field) {
    JsonWriter rules;
    if (field.is_numeric()) {
      rules.put("type", field.type == FieldType::kInteger ? "integer" : "number");
      return rules.put("minimum", field.range.least).put("maximum", field.range.most).done();
    }
    if (field.type == FieldType::kScalar) return rules.put("type", Json::array({"number", "string", "boolean"})).done();
    rules.put("type", field.type == FieldType::kFlag ? "boolean" : "string");
    rules.put_each("enum", field.fixed_choices, [](const FieldChoice& choice) { return choice.id; });
    return rules.put("pattern", field.pattern, {}).done();
  }

  Json definitions_;
};

class ReferenceWriter {
 public:
  /// Appends the table of one object, and then those of the objects inside it. `path` is empty for the root.
  void add_section(const StructTable& table, const FieldScope& outer, const std::string& path) {
    const FieldScope scope = outer.with(*table.type, table.defaults.get());
    text_ += fmt::format("\n### {}\n\n| Key | Meaning | Values | Default |\n|---|---|---|---|\n",
                         path.empty() ? "Top level" : '`' + path + '`');
    for (const Field& field : table.fields) {
      text_ += fmt::format("| `{}` | {} | {} | {} |\n", field.key, meaning(field), values(field, path),
                           field.is_required ? "required" : describe_absence(field, scope));
    }
    for (const Field& field : table.fields) {
      if (field.table && described_.insert(path_of(field, path)).second)
        add_section(*field.table, scope, path_of(field, path));
    }
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  static std::string path_of(const Field& field, const std::string& parent) {
    if (!field.table->shared_name.empty()) return field.table->shared_name;
    return (parent.empty() ? "" : parent + '.') + field.key + (field.shape == FieldShape::kList ? "[]" : "");
  }

  static std::string meaning(const Field& field) {
    if (field.manual_page.empty()) return full_help(field);
    return fmt::format("{} See [{}]({}).", full_help(field), split_once(field.manual_page, '.').first,
                       field.manual_page);
  }

  static std::string one_value(const Field& field, const std::string& parent) {
    if (field.table) {
      const std::string path = path_of(field, parent);
      std::string anchor = path;
      std::erase_if(anchor, [](char c) { return c == '.' || c == '[' || c == ']'; });
      return fmt::format("[object](#{})", anchor);
    }
    if (field.is_numeric()) {
      return fmt::format("{}{} to {}{}", field.type == FieldType::kInteger ? "integer, " : "",
                         reference_number(field.range.least), reference_number(field.range.most),
                         field.unit.empty() ? "" : " (" + field.unit + ')');
    }
    if (!field.choice_note.empty()) return field.choice_note;
    std::vector<std::string> ids;
    for (const FieldChoice& choice : field.fixed_choices) ids.push_back('`' + choice.id + '`');
    if (!ids.empty()) return listed(ids, "or");
    if (field.type == FieldType::kFlag) return "true or false";
    if (field.type == FieldType::kScalar) return "number, text, true or false";
    return field.type == FieldType::kPath ? "path" : "text";
  }

  static std::string values(const Field& field, const std::string& parent) {
    std::string one = one_value(field, parent);
    if (field.shape == FieldShape::kMap) return "object, each value: " + one;
    if (field.shape != FieldShape::kList) return one;
    if (field.accepts_single_item) return one + ", or a list of them";
    return fmt::format("list{}, each: {}",
                       field.most_items ? " of up to " + grouped(static_cast<double>(*field.most_items)) : "", one);
  }

  std::string text_;
  std::set<std::string> described_;
};

}  // namespace

std::string field_schema(const StructTable& root, const FieldScope& scope, const std::string& title,
                         const std::string& description) {
  JsonWriter::Json schema{
      {"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}, {"description", description}};
  SchemaWriter writer;
  schema.update(writer.object_schema(root, scope));
  if (!writer.definitions().empty()) schema["definitions"] = writer.definitions();
  return schema.dump(2) + '\n';
}

std::string field_reference(const StructTable& root, const FieldScope& scope) {
  ReferenceWriter writer;
  writer.add_section(root, scope, {});
  return writer.text();
}

}  // namespace rackcast
// NOLINTEND(misc-no-recursion)
