#include "hardware_db/support/json_field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast {

namespace {

/// Checks the syntax, size, depth and keys of a JSON text before any memory is spent on building it.
class JsonPrecheck : public nlohmann::json::json_sax_t {
 public:
  explicit JsonPrecheck(const std::string& file) : file_(file) {}

  bool null() override { return count(); }
  bool boolean(bool /*value*/) override { return count(); }
  bool number_integer(number_integer_t /*value*/) override { return count(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return count(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return count(); }
  bool string(string_t& /*value*/) override { return count(); }
  bool binary(binary_t& /*value*/) override { return count(); }
  bool start_array(std::size_t size) override { return start_object(size); }
  bool end_array() override { return end_object(); }
  bool start_object(std::size_t /*size*/) override {
    if (std::ssize(keys_) > limit::kJsonDepth) refuse(fmt::format("nested more than {} deep", limit::kJsonDepth));
    keys_.emplace_back();
    return count();
  }
  bool end_object() override {
    keys_.pop_back();
    return true;
  }
  bool key(string_t& name) override {
    if (keys_.back().insert(name).second) return true;
    throw InputError(file_, fmt::format("the key {} stands twice in one object. Keep one.", in_quotes(name)));
  }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    throw InputError(file_, describe_json_error(error));
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(file_, cause + ". Check that this is the right file.");
  }
  bool count() {
    if (++values_ > limit::kJsonValues) refuse("holds more than " + counted(limit::kJsonValues, "value"));
    return true;
  }

  const std::string& file_;
  std::vector<std::set<std::string>> keys_;
  std::size_t values_ = 0;
};

}  // namespace

struct JsonField::Document {
  std::string file;
  nlohmann::json root;
};

std::string describe_json_error(const std::exception& error) {
  const std::string_view detail = trimmed(split_once(error.what(), ']').second);
  const bool ends_early = contains(detail, "unexpected end of input") || contains(detail, "missing closing quote");
  return fmt::format("broken JSON: {}. {}", printable(detail.substr(0, 300)),
                     ends_early ? "It is cut short or lacks a closing bracket. Add that, or copy the file again."
                                : "Look there for a missing or extra comma, quote or bracket.");
}

JsonField::JsonField(std::shared_ptr<const Document> document, const nlohmann::json& value, std::string path)
    : document_(std::move(document)), value_(&value), path_(std::move(path)) {}

JsonField JsonField::parse(std::string_view text, const std::string& file) {
  JsonPrecheck precheck(file);
  nlohmann::json::sax_parse(text, &precheck);
  const auto document = std::make_shared<const Document>(Document{file, nlohmann::json::parse(text)});
  return {document, document->root, ""};
}

void JsonField::require_format(std::string_view format, std::string_view kind, std::string_view fix) const {
  const JsonField field = at("format");
  const std::string found = field.text();
  if (found == format) return;
  const auto [family, version] = split_once(found, '/');
  const auto [own_family, own_version] = split_once(format, '/');
  if (family == own_family && to_number(version) > to_number(own_version))
    field.fail(in_quotes(found) + " is from a newer Rackcast. Upgrade to open it.");
  field.fail(fmt::format("{} is not {}, which has \"{}\" here. {}", in_quotes(found), kind, format, fix));
}

std::string JsonField::place() const { return path_.empty() ? document_->file : document_->file + ": " + path_; }

void JsonField::fail(std::string_view cause_and_fix) const { throw InputError(place(), cause_and_fix); }

void JsonField::expect(bool holds, std::string_view kind) const {
  if (holds) return;
  std::string found = value_->is_array() ? "a list" : "an object";
  if (value_->is_primitive()) found = is_text() ? "the text " + in_quotes(value_->get<std::string>()) : value_->dump();
  fail(fmt::format("found {}. Write {} here.", found, kind));
}

JsonField JsonField::member(std::string_view key, const nlohmann::json& value) const {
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
