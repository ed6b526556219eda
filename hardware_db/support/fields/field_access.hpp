#pragma once

#include <map>
#include <type_traits>

#include "hardware_db/support/fields/field.hpp"
#include "hardware_db/support/units.hpp"

// Works out a field's type, shape and accessors from the C++ type of its member. Only field_builder.hpp uses this.
namespace rackcast::field_access {

template <typename Member>
struct Shape {
  using Item = Member;
  static constexpr FieldShape kShape = FieldShape::kSingle;
};
template <typename Value>
struct Shape<std::optional<Value>> {
  using Item = Value;
  static constexpr FieldShape kShape = FieldShape::kOptional;
};
template <typename Value>
struct Shape<std::vector<Value>> {
  using Item = Value;
  static constexpr FieldShape kShape = FieldShape::kList;
};
template <typename Value>
struct Shape<std::map<std::string, Value>> {
  using Item = Value;
  static constexpr FieldShape kShape = FieldShape::kMap;
};

template <typename Item>
constexpr FieldType type_of() {
  if (std::is_same_v<Item, bool>) return FieldType::kFlag;
  if (std::is_same_v<Item, std::filesystem::path>) return FieldType::kPath;
  if (std::is_same_v<Item, std::string> || std::is_enum_v<Item>) return FieldType::kText;
  return std::is_integral_v<Item> ? FieldType::kInteger : FieldType::kNumber;
}

template <typename Item>
FieldValue to_value(const Item& item) {
  if constexpr (std::is_convertible_v<Item, std::string>) {
    return {.text = item};
  } else if constexpr (std::is_same_v<Item, Seconds>) {
    return {.number = item.value()};
  } else {
    return {.number = static_cast<double>(item)};
  }
}

template <typename Item>
Item from_value(const FieldValue& value) {
  if constexpr (std::is_convertible_v<Item, std::string>) {
    return value.text;
  } else {
    return static_cast<Item>(value.number);
  }
}

template <typename Member>
FieldValues get_values(const void* address) {
  const Member& member = *static_cast<const Member*>(address);
  FieldValues values;
  if constexpr (Shape<Member>::kShape == FieldShape::kSingle) {
    values.push_back(to_value(member));
  } else if constexpr (Shape<Member>::kShape == FieldShape::kOptional) {
    if (member) values.push_back(to_value(*member));
  } else if constexpr (Shape<Member>::kShape == FieldShape::kList) {
    for (const auto& item : member) values.push_back(to_value(item));
  } else {
    for (const auto& [name, item] : member) values.emplace_back(to_value(item)).name = name;
  }
  return values;
}

template <typename Member>
void set_values(void* address, const FieldValues& values) {
  using Item = typename Shape<Member>::Item;
  Member& member = *static_cast<Member*>(address) = Member{};
  for (const FieldValue& value : values) {
    if constexpr (Shape<Member>::kShape == FieldShape::kList) {
      member.push_back(from_value<Item>(value));
    } else if constexpr (Shape<Member>::kShape == FieldShape::kMap) {
      member[value.name] = from_value<Item>(value);
    } else {
      member = from_value<Item>(value);
    }
  }
}

// The accessors of members that hold objects. The last parameter selects the overload for the member's type.

template <typename Object>
FieldAccess for_objects(const Object* /*member*/) {
  return {.count = [](const void*) -> std::size_t { return 1; },
          .item = [](void* member, std::size_t) { return member; },
          .append = [](void* member, const void* defaults) -> void* {
            return &(*static_cast<Object*>(member) = *static_cast<const Object*>(defaults));
          }};
}

template <typename Object>
FieldAccess for_objects(const std::optional<Object>* /*member*/) {
  using Member = std::optional<Object>;
  return {.count = [](const void* member) -> std::size_t { return *static_cast<const Member*>(member) ? 1 : 0; },
          .item = [](void* member, std::size_t) -> void* {
            Member& object = *static_cast<Member*>(member);
            return object ? &*object : nullptr;
          },
          .append = [](void* member, const void* defaults) -> void* {
            return &static_cast<Member*>(member)->emplace(*static_cast<const Object*>(defaults));
          },
          .erase = [](void* member, std::size_t) { static_cast<Member*>(member)->reset(); }};
}

template <typename Object>
FieldAccess for_objects(const std::vector<Object>* /*member*/) {
  using Member = std::vector<Object>;
  return {.count = [](const void* member) { return static_cast<const Member*>(member)->size(); },
          .item = [](void* member, std::size_t index) -> void* { return &static_cast<Member*>(member)->at(index); },
          .append = [](void* member, const void* defaults) -> void* {
            return &static_cast<Member*>(member)->emplace_back(*static_cast<const Object*>(defaults));
          },
          .erase =
              [](void* member, std::size_t index) {
                Member& list = *static_cast<Member*>(member);
                list.erase(list.begin() + static_cast<std::ptrdiff_t>(index));
              }};
}

}  // namespace rackcast::field_access
