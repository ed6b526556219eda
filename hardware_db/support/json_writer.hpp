#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>

namespace rackcast {

/// Builds an object for a file that people read and edit: keys stay in order, whole numbers have no ".0", and what
/// says nothing is left out.
class JsonWriter {
 public:
  using Json = nlohmann::ordered_json;

  template <typename Value>
  JsonWriter& put(const char* key, const Value& value) {
    Json entry = value;
    if (entry.is_number_float() && std::abs(entry.get<double>()) < 1e15 && entry == std::floor(entry.get<double>())) {
      entry = entry.get<std::int64_t>();
    }
    if (!entry.empty()) object_[key] = std::move(entry);
    return *this;
  }
  template <typename Value>
  JsonWriter& put(const char* key, const std::optional<Value>& value) {
    return value ? put(key, *value) : *this;
  }
  /// Only where the value is not the usual one.
  template <typename Value>
  JsonWriter& put(const char* key, const Value& value, const Value& usual) {
    return value == usual ? *this : put(key, value);
  }
  template <typename Item, typename Write>
  JsonWriter& put_each(const char* key, const std::vector<Item>& items, Write write) {
    for (const Item& item : items) object_[key].push_back(write(item));
    return *this;
  }

  [[nodiscard]] Json done() { return std::move(object_); }

 private:
  Json object_ = Json::object();
};

}  // namespace rackcast
