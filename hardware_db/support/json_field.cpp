#include "hardware_db/support/json_field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast {

using nlohmann::json;

struct JsonField::Document {
  std::string file;
  json root;
};

std::string describe_json_error(const std::exception& error) {
  const std::string_view detail = trimmed(split_once(error.what(), ']').second);
  return fmt::format("broken JSON: {}. Look there for a missing or extra comma, quote or bracket.",
                     printable(detail.substr(0, 300)));
}

JsonField::JsonField(std::shared_ptr<const Document> document, const json& value, std::string path)
    : document_(std::move(document)), value_(&value), path_(std::move(path)) {}

JsonField JsonField::parse(std::string_view text, const std::string& file) {
  constexpr int kDeepest = 32;
  std::vector<std::set<std::string>> keys;
  const auto watch = [&](int depth, json::parse_event_t event, json& parsed) {
    if (depth > kDeepest) throw InputError(file, "nested more than 32 deep. Check that this is the right file.");
    if (event == json::parse_event_t::object_start) keys.emplace_back();
    if (event == json::parse_event_t::object_end) keys.pop_back();
    if (event == json::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second) {
      throw InputError(
          file, fmt::format("the key {} stands twice in one object. Keep one.", in_quotes(parsed.get<std::string>())));
    }
    return true;
  };
  try {
    const auto document = std::make_shared<const Document>(Document{file, json::parse(text, watch)});
    return {document, document->root, ""};
  } catch (const json::exception& error) {
    throw InputError(file, describe_json_error(error));
  }
}

void JsonField::fail(std::string_view cause_and_fix) const {
  throw InputError(path_.empty() ? document_->file : document_->file + ": " + path_, cause_and_fix);
}

void JsonField::expect(bool holds, std::string_view kind) const {
  if (holds) return;
  std::string found = value_->is_array() ? "a list" : "an object";
  if (value_->is_primitive()) found = is_text() ? "the text " + in_quotes(value_->get<std::string>()) : value_->dump();
  fail(fmt::format("found {}. Write {} here.", found, kind));
}

JsonField JsonField::member(std::string_view key, const json& value) const {
  return {document_, value, (path_.empty() ? "" : path_ + '.') + printable(key)};
}

void JsonField::allow(const std::vector<std::string_view>& keys) const {
  for (const auto& [key, value] : members()) {
    if (std::ranges::find(keys, key) == keys.end()) value.fail(unknown("key", key, {keys.begin(), keys.end()}));
  }
}

std::optional<JsonField> JsonField::find(std::string_view key) const {
  expect(is_object(), "an object in { }");
  const auto found = value_->find(key);
  if (found == value_->end() || found->is_null()) return std::nullopt;
  return member(key, *found);
}

JsonField JsonField::at(std::string_view key) const {
  auto found = find(key);
  if (!found) fail(fmt::format("the key \"{}\" is missing. Add it.", key));
  return std::move(*found);
}

std::vector<JsonField> JsonField::elements() const {
  expect(value_->is_array(), "a list in [ ]");
  std::vector<JsonField> fields;
  for (const auto& value : *value_) fields.push_back({document_, value, fmt::format("{}[{}]", path_, fields.size())});
  return fields;
}

std::vector<std::pair<std::string, JsonField>> JsonField::members() const {
  expect(is_object(), "an object in { }");
  std::vector<std::pair<std::string, JsonField>> fields;
  for (const auto& [key, value] : value_->items()) fields.emplace_back(key, member(key, value));
  return fields;
}

std::vector<JsonField> JsonField::list(std::string_view key) const {
  const auto found = find(key);
  return found ? found->elements() : std::vector<JsonField>{};
}

void JsonField::read(std::string_view key, std::string& target) const {
  if (const auto field = find(key)) target = field->text();
}

void JsonField::read(std::string_view key, std::optional<std::string>& target) const {
  if (const auto field = find(key)) target = field->text();
}

void JsonField::read(std::string_view key, bool& target) const {
  if (const auto field = find(key)) target = field->flag();
}

bool JsonField::is_object() const { return value_->is_object(); }
bool JsonField::is_text() const { return value_->is_string(); }

std::string JsonField::as_typed() const {
  expect(value_->is_primitive(), "a number or text");
  return is_text() ? text() : value_->is_number() ? fmt::format("{}", value_->get<double>()) : value_->dump();
}

std::string JsonField::text() const {
  expect(is_text(), "text in quotes");
  return value_->get<std::string>();
}

std::string JsonField::one_of(std::string_view kind, const std::vector<std::string>& known) const {
  std::string word = text();
  if (std::ranges::find(known, word) == known.end()) fail(unknown(kind, word, known));
  return word;
}

bool JsonField::flag() const {
  expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

double JsonField::number(double least, double most) const {
  expect(value_->is_number(), "a number without quotes");
  const auto value = value_->get<double>();
  expect(value >= least, fmt::format("a number of at least {}", least));
  expect(value <= most, fmt::format("a number of at most {}", most));
  return value;
}

int JsonField::integer(int least, int most) const {
  const double value = number(least, most);
  expect(value == std::floor(value), "a whole number");
  return static_cast<int>(value);
}

}  // namespace rackcast
