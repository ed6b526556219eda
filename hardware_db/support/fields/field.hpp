#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

// A field table describes the JSON keys of one struct. The reader and writer (field_json.hpp), the JSON Schema and the
// reference page (field_reference.hpp) and the window's forms all work from it. Tables are built with
// field_builder.hpp.
namespace rackcast {

class JsonField;
struct StructTable;

/// The type of each value of a field. `kScalar` is text that JSON may also give as a number or as true or false.
enum class FieldType : std::uint8_t { kFlag, kInteger, kNumber, kText, kScalar, kPath, kObject };

/// How many values a field holds. `kMap` is a JSON object whose keys the user chooses.
enum class FieldShape : std::uint8_t { kSingle, kOptional, kList, kMap };

/// One value of a field that is not an object.
struct FieldValue {
  double number = 0;  ///< for numbers, in the unit of the JSON key; and for flags, as 0 or 1
  std::string text;   ///< for text and paths
  std::string name;   ///< the value's key, in a map

  bool operator==(const FieldValue&) const = default;
};

/// All values of one field: none for an unset optional field, and one for a single field.
using FieldValues = std::vector<FieldValue>;

/// The inclusive limits of a number.
struct FieldRange {
  double least = -1e18;
  double most = 1e18;
};

/// One of the values that a text field may take.
struct FieldChoice {
  std::string id;
  std::string label;  ///< shown in forms; empty for a synonym that is accepted but not offered
  std::string help;
};

using FieldChoices = std::vector<FieldChoice>;

/// The objects that enclose a field, from the outermost inwards. Hooks use it to look at other keys.
class FieldScope {
 public:
  /// Returns this scope with `object` added as the innermost one. The object must outlive the result.
  template <typename Object>
  [[nodiscard]] FieldScope with(Object& object) const {
    return with(typeid(Object), &object);
  }
  [[nodiscard]] FieldScope with(const std::type_info& type, void* object) const;

  /// Returns the innermost object of this type. Throws std::logic_error if there is none.
  template <typename Object>
  [[nodiscard]] Object& get() const {
    return *static_cast<Object*>(find(typeid(Object)));
  }
  [[nodiscard]] void* innermost() const { return objects_.back().second; }

 private:
  [[nodiscard]] void* find(const std::type_info& type) const;

  std::vector<std::pair<const std::type_info*, void*>> objects_;
};

/// Code that runs while JSON is read. It may change the objects in `scope`, or refuse the input with `json.fail`.
using FieldHook = std::function<void(const JsonField& json, const FieldScope& scope)>;

/// Makes a field apply only while another key of the same object is set, or only while it is not.
struct FieldCondition {
  std::string key;
  bool is_set = true;
  std::string error;  ///< the cause and the fix, for JSON that has the field although it does not apply
};

/// Reads and changes a member of one C++ type. A member that holds objects has the last four, and others the first two.
struct FieldAccess {
  std::function<FieldValues(const void* member)> get;
  std::function<void(void* member, const FieldValues& values)> set;
  std::size_t (*count)(const void* member) = nullptr;
  void* (*item)(void* member, std::size_t index) = nullptr;
  void* (*append)(void* member, const void* defaults) = nullptr;
  void (*erase)(void* member, std::size_t index) = nullptr;
};

/// One JSON key and the struct member behind it. `owner` always points to the struct that the field's table describes.
/// FieldBuilder's functions say what each setting means.
struct Field {
  std::string key, label, unit, help;
  std::string manual_page;
  FieldType type = FieldType::kText;
  FieldShape shape = FieldShape::kSingle;
  std::shared_ptr<const StructTable> table;  ///< describes the objects that the field holds, if any

  FieldRange range;
  std::function<FieldRange(const FieldScope&)> narrowed_range;
  std::string choice_kind;  ///< what an error calls a choice; empty if the reader accepts other values too
  std::string choice_note;  ///< describes choices that are not fixed, as in "id of a job class"
  FieldChoices fixed_choices;
  std::function<FieldChoices(const FieldScope&)> scoped_choices;
  std::string pattern;
  std::optional<std::size_t> most_items;
  std::string empty_list_error;
  std::optional<FieldCondition> condition;
  std::function<std::string(const FieldScope&)> describe_default;
  FieldHook check;

  bool is_required = false, is_read_first = false, is_always_written = false;
  bool accepts_single_item = false, keeps_decimal_point = false;
  bool is_enum = false;
  bool (*is_file_name)(const std::string& text) = nullptr;
  std::vector<std::filesystem::path> (*files_behind)(const std::filesystem::path& path) = nullptr;

  std::function<void*(void* owner)> locate;  ///< returns the address of the member
  FieldAccess access;
  bool is_percentage = false, is_advanced = false;

  /// Returns the label with the unit, as in "Memory (GB)".
  [[nodiscard]] std::string caption() const;
  [[nodiscard]] bool is_numeric() const { return type == FieldType::kInteger || type == FieldType::kNumber; }
  [[nodiscard]] bool has_choices() const { return !fixed_choices.empty() || scoped_choices; }
  [[nodiscard]] FieldChoices choices(const FieldScope& scope) const;
  /// Returns whether this value of the field is the path of a file or folder.
  [[nodiscard]] bool names_file(const FieldValue& value) const;

  /// Returns the number of values or objects that the field holds.
  [[nodiscard]] std::size_t count(const void* owner) const;
  [[nodiscard]] FieldValues values(const void* owner) const;
  /// Replaces the field's values. With none, a single field becomes zero, false or empty.
  void set_values(void* owner, const FieldValues& values) const;

  /// Returns one of the objects that the field holds.
  [[nodiscard]] void* item(void* owner, std::size_t index) const;
  [[nodiscard]] const void* item(const void* owner, std::size_t index) const;
  /// Adds an object with default values to a list, or resets the field's only object to them. Returns that object.
  void* append(void* owner) const;
  void erase(void* owner, std::size_t index) const;
};

/// A field table: the fields of one struct, in the order in which they are written.
struct StructTable {
  const std::type_info* type = nullptr;
  std::shared_ptr<void> defaults;  ///< an instance of the struct with the values of keys that are left out
  std::string shared_name;         ///< for a table that several keys use, so that the references describe it once
  std::vector<Field> fields;
  FieldHook prepare;  ///< runs after the fields that are read first, and before the others
  FieldHook finish;   ///< runs after all fields have been read

  /// Returns the field with this key. Throws std::logic_error if there is none.
  [[nodiscard]] const Field& at(std::string_view key) const;
  /// Returns false if the field's condition is not met in `owner`.
  [[nodiscard]] bool applies(const Field& field, const void* owner) const;
};

using FieldVisitor = std::function<void(const Field& field, const FieldScope& scope)>;

/// Calls `visit` for each field of the innermost object of `scope` and of all objects inside it, in written order.
void visit_fields(const StructTable& table, const FieldScope& scope, const FieldVisitor& visit);

}  // namespace rackcast
