#pragma once

#include "hardware_db/support/fields/field.hpp"

// Describes a file format from its field tables. `scope` has whatever the tables' hooks need from outside the file.
namespace rackcast {

/// Returns the text of a JSON Schema (draft 7) with each key's type, range, choices and help.
[[nodiscard]] std::string field_schema(const StructTable& root, const FieldScope& scope, const std::string& title,
                                       const std::string& description);

/// Returns Markdown with a heading and a table for each kind of object, and a row for each key.
[[nodiscard]] std::string field_reference(const StructTable& root, const FieldScope& scope);

}  // namespace rackcast
