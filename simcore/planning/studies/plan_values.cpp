#include "simcore/planning/studies/plan_values.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

using Json = nlohmann::ordered_json;

/// Appends the items of `list` that `index` selects, which is a number or "*".
void add_elements(Json& list, std::string_view index, std::vector<Json*>& places) {
  const auto number = to_number(index);
  if (!list.is_array() || list.empty())
    throw InputError("the plan has no list at this path. Add the list to the plan first.");
  if (index == "*") {
    for (Json& element : list) places.push_back(&element);
  } else if (number && *number >= 0 && *number < static_cast<double>(list.size()) && *number == std::floor(*number)) {
    places.push_back(&list[static_cast<std::size_t>(*number)]);
  } else {
    throw InputError(
        fmt::format("that list has no item {}. Give 0 to {}, or * for all.", in_quotes(index), list.size() - 1));
  }
}

bool has_list(const Json& object, std::string_view key) {
  const auto found = object.find(std::string(key));
  return found != object.end() && found->is_array() && !found->empty();
}

/// Returns the values that a path selects, and creates the keys on it that the plan omits.
std::vector<Json*> places_of(Json& root, std::string_view path) {
  std::vector<Json*> places{&root};
  for (const std::string_view step : split(path, '.')) {
    const auto [key, index] = split_once(step, '[');
    if (key.empty() || step.ends_with(']') != (key != step))
      throw InputError("this path names no place in a plan. Write a path such as candidates[0].nodes[0].count.");
    const auto holders =
        std::ranges::count_if(places, [name = key](const Json* place) { return has_list(*place, name); });
    for (Json* place : std::exchange(places, {})) {
      if (place->is_array())
        throw InputError("the path passes through a list. Select one item, such as [0], or all with [*].");
      if (!place->is_object() && !place->is_null())
        throw InputError(
            fmt::format("the key before {} holds a single value. End the path at that key.", in_quotes(key)));
      // Of the items that * selects, those without the list are left as they are, such as a candidate with no nodes.
      if (key != step && holders > 0 && !has_list(*place, key)) continue;
      Json& member = (*place)[std::string(key)];
      key == step ? places.push_back(&member) : add_elements(member, index.substr(0, index.size() - 1), places);
    }
  }
  return places;
}

}  // namespace

Plan with_values(const Plan& plan, const std::vector<Assignment>& values, const Catalog& base) {
  Json json = Json::parse(to_json_text(plan, {}));
  std::vector<std::string> changes;
  for (const auto& [path, text] : values) {
    const Json literal = Json::parse(text, nullptr, false);
    changes.push_back(printable(path + '=' + text.substr(0, 60)));
    try {
      for (Json* place : places_of(json, path))
        *place = literal.is_discarded() || place->is_string() ? Json(text) : literal;
      if (literal.is_null()) std::ranges::for_each(places_of(json, path), [](Json* place) { *place = nullptr; });
    } catch (const InputError& error) {
      throw InputError(printable(path), error.what());
    }
  }
  return parse_plan(json.dump(-1, ' ', false, Json::error_handler_t::replace), "with " + listed(changes, "and"), {},
                    base);
}

}  // namespace rackcast
