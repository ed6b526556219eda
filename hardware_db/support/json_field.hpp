#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace rackcast {

/// A value in a JSON file, with its file name and key path for error messages. Each accessor throws InputError if the
/// value is not of the type asked for.
class JsonField {
 public:
  /// Parses a document. Throws InputError for malformed JSON, with its line and column, and for a repeated key.
  [[nodiscard]] static JsonField parse(std::string_view text, const std::string& file);

  /// Refuses a file whose "format" key is not `format`. `kind` names the expected file in the message, as in "a plan".
  void require_format(std::string_view format, std::string_view kind,
                      std::string_view fix = "Check that this is the right file.") const;
  /// Refuses any key but these, suggesting the nearest.
  void allow(const std::vector<std::string_view>& keys) const;
  /// Returns the value of a key, or nothing if the key is absent or null.
  [[nodiscard]] std::optional<JsonField> find(std::string_view key) const;
  [[nodiscard]] JsonField at(std::string_view key) const;
  [[nodiscard]] std::vector<JsonField> elements() const;
  [[nodiscard]] std::vector<std::pair<std::string, JsonField>> members() const;
  /// Returns the elements of the list under `key`, or none if the key is absent.
  [[nodiscard]] std::vector<JsonField> list(std::string_view key) const;

  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_text() const;
  /// Returns a number, text or flag as the text that a user would type for it.
  [[nodiscard]] std::string as_typed() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string one_of(std::string_view kind, const std::vector<std::string>& known) const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number(double least = -1e18, double most = 1e18) const;
  [[nodiscard]] int integer(int least, int most) const;

  // These set `target` where the object has `key`, and otherwise leave it as it is.
  void read(std::string_view key, std::string& target) const;
  void read(std::string_view key, std::optional<std::string>& target) const;
  void read(std::string_view key, bool& target) const;
  template <typename Number>
  void read(std::string_view key, Number& target, double least, double most) const {
    const auto field = find(key);
    if (!field) return;
    if constexpr (std::is_same_v<Number, int> || std::is_same_v<Number, std::optional<int>>) {
      target = field->integer(static_cast<int>(least), static_cast<int>(most));
    } else {
      target = field->number(least, most);
    }
  }

  /// Returns the file name and key path, as in "plan.json: candidates[0]".
  [[nodiscard]] std::string place() const;
  /// Throws InputError with this value's place before the message.
  [[noreturn]] void fail(std::string_view cause_and_fix) const;

 private:
  struct Document;
  JsonField(std::shared_ptr<const Document> document, const nlohmann::json& value, std::string path);
  [[nodiscard]] JsonField member(std::string_view key, const nlohmann::json& value) const;
  void expect(bool holds, std::string_view kind) const;

  std::shared_ptr<const Document> document_;
  const nlohmann::json* value_;
  std::string path_;
};

/// Rewrites the JSON library's parse error for a user, without the error code and with advice on fixing it.
[[nodiscard]] std::string describe_json_error(const std::exception& error);

}  // namespace rackcast
