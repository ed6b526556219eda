#include "simcore/reports/findings/plan_labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/plan_fields.hpp"
#include "simcore/reports/capitalised.hpp"

namespace rackcast {
namespace {

std::vector<PathStep> steps_within(const StructTable* table, std::string_view path) {
  std::vector<PathStep> steps;
  while (!path.empty()) {
    if (table == nullptr) return {};
    const auto [part, rest] = split_once(path, '.');
    const auto [key, subscript] = split_once(part, '[');
    const auto field = std::ranges::find(table->fields, key, &Field::key);
    if (field == table->fields.end()) return {};
    PathStep& step = steps.emplace_back(PathStep{&*field});
    if (key != part) {
      const std::optional<double> index = to_number(split_once(subscript, ']').first);
      if (!index || *index < 0 || *index > 1e9) return {};
      step.index = static_cast<std::size_t>(*index);
    }
    if (field->shape == FieldShape::kMap && !field->table) {
      step.entry = rest;
      break;
    }
    table = field->table.get();
    path = rest;
  }
  return steps;
}

/// Collects the fields from the top level downwards, so that a key names its most prominent field.
std::map<std::string, const Field*, std::less<>> fields_by_key() {
  std::map<std::string, const Field*, std::less<>> fields;
  for (std::deque tables{&plan_fields()}; !tables.empty(); tables.pop_front()) {
    for (const Field& field : tables.front()->fields) {
      fields.emplace(field.key, &field);
      if (field.table && field.key != "timers") tables.push_back(field.table.get());
    }
  }
  return fields;
}

/// Names one item of a list, such as "node group 2".
std::string item_label(const PathStep& step, std::size_t index, const ItemNames& names) {
  using Noun = std::pair<std::string_view, std::string_view>;
  constexpr std::array kNouns{Noun{"candidates", "candidate"},    Noun{"nodes", "node group"},
                              Noun{"storage", "storage tier"},    Noun{"targets", "wait target"},
                              Noun{"budgets", "budget"},          Noun{"services", "service"},
                              Noun{"catalog", "catalogue entry"}, Noun{"groups", "group"},
                              Noun{"classes", "job class"},       Noun{"class_rules", "class rule"}};
  const std::string& key = step.field->key;
  const auto* noun = std::ranges::find(kNouns, key, &Noun::first);
  if (noun == kNouns.end()) return fmt::format("{}, row {}", step.field->label, index + 1);
  const std::vector<std::string>* own = key == "candidates" ? &names.candidates
                                        : key == "services" ? &names.services
                                                            : nullptr;
  const bool is_named = own != nullptr && index < own->size() && !(*own)[index].empty();
  return fmt::format("{} {}", noun->second, is_named ? in_quotes((*own)[index]) : std::to_string(index + 1));
}

std::string step_label(const PathStep& step, const ItemNames& names) {
  if (step.index) return item_label(step, *step.index, names);
  return step.entry.empty() ? step.field->label : fmt::format("{}, {}", step.field->label, in_quotes(step.entry));
}

}  // namespace

std::vector<PathStep> steps_of_path(std::string_view path) {
  const std::vector<PathStep> steps = steps_within(&plan_fields(), path);
  return steps.empty() ? steps_within(plan_fields().at("candidates").table.get(), path) : steps;
}

const Field* field_with_key(std::string_view key) {
  static const auto fields = fields_by_key();
  const auto found = fields.find(key);
  return found == fields.end() ? nullptr : found->second;
}

std::string place_label(const std::vector<PathStep>& steps, const ItemNames& names) {
  std::string label;
  for (const PathStep& step : steps) label += (label.empty() ? "" : ", ") + step_label(step, names);
  return capitalised(label);
}

std::string field_label(const std::vector<PathStep>& steps, const ItemNames& names) {
  const PathStep& last = steps.back();
  if (std::ranges::any_of(steps, [](const PathStep& step) { return step.index || !step.entry.empty(); }))
    return place_label(steps, names);
  // A label of one word, such as "GPU", stands on many forms.
  const bool needs_section = steps.size() > 1 && !contains(last.field->label, " ");
  return fmt::format("\"{}\"{}", last.field->label,
                     needs_section ? " under " + steps[steps.size() - 2].field->label : "");
}

}  // namespace rackcast
