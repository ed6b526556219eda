#pragma once

#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>

namespace rackcast {

/// Builds a JSON object for a file that people read and edit. Keys stay in order, whole numbers have no ".0", and unset
/// values, empty lists and empty objects are left out.
class JsonWriter {
 public:
  using Json = nlohmann::ordered_json;

  /// Returns a number as JSON, as an integer if it is whole.
  [[nodiscard]] static Json number(double value) {
    return std::abs(value) < 1e15 && value == std::floor(value) ? Json(static_cast<std::int64_t>(value)) : Json(value);
  }

  template <typename Value>
  JsonWriter& put(const char* key, const Value& value) {
    Json entry = value;
    if (entry.is_number_float()) entry = number(entry.get<double>());
    if (!entry.empty()) object_[key] = std::move(entry);
    return *this;
  }
  template <typename Value>
  JsonWriter& put(const char* key, const std::optional<Value>& value) {
    return value ? put(key, *value) : *this;
  }
  /// Adds the key only if its value differs from the default, `usual`.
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

/// Returns `path` relative to `folder`, so that a file can move together with the files that it names. Returns the
/// absolute path if `folder` is empty.
[[nodiscard]] inline std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& path) {
  const std::filesystem::path full = std::filesystem::absolute(path);
  return (folder.empty() ? full : std::filesystem::proximate(full, folder)).string();
}

}  // namespace rackcast
