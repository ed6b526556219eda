#pragma once

#include <nlohmann/json_fwd.hpp>

#include "hardware_db/support/fields/field.hpp"
#include "hardware_db/support/json_field.hpp"

// Reads and writes structs as their field tables describe them. Paths in the JSON are relative to `folder`. The readers
// throw InputError for the first fault, naming its place.
namespace rackcast {

/// Reads a JSON object into the innermost object of `scope`, which `table` describes. Unknown keys are refused.
void read_fields(const JsonField& json, const StructTable& table, const FieldScope& scope,
                 const std::filesystem::path& folder);

/// Reads the value of one key into the innermost object of `scope`, which owns `field`.
void read_field(const JsonField& json, const Field& field, const FieldScope& scope,
                const std::filesystem::path& folder);

/// Returns `object` as JSON, without the keys that are unset, empty or at their defaults. Paths are absolute if
/// `folder` is empty.
[[nodiscard]] nlohmann::ordered_json write_fields(const StructTable& table, const void* object,
                                                  const std::filesystem::path& folder);

}  // namespace rackcast
