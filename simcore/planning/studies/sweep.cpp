#include "simcore/planning/studies/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "hardware_db/support/text.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kMostPoints = 100'000;

void add_elements(Json& list, std::string_view index, std::vector<Json*>& places) {
  const auto number = to_number(index);
  if (!list.is_array()) throw InputError("the plan has no list there. Add it to the plan first.");
  if (index == "*") {
    for (Json& element : list) places.push_back(&element);
  } else if (number && *number >= 0 && *number < static_cast<double>(list.size()) && *number == std::floor(*number)) {
    places.push_back(&list[static_cast<std::size_t>(*number)]);
  } else {
    throw InputError(
        fmt::format("that list has no item {}. Give 0 to {}, or * for all.", in_quotes(index), list.size() - 1));
  }
}

std::vector<Json*> places_of(Json& root, std::string_view path) {
  std::vector<Json*> places{&root};
  for (const std::string_view step : split(path, '.')) {
    const auto [key, index] = split_once(step, '[');
    if (key.empty() || step.ends_with(']') != (key != step))
      throw InputError("this is no place in a plan. Write one as in candidates[0].nodes[0].count.");
    for (Json* place : std::exchange(places, {})) {
      if (place->is_array()) throw InputError("that is a list. Say which item, as in [0], or [*] for all.");
      if (!place->is_object() && !place->is_null())
        throw InputError(fmt::format("there is a value before {}. End the place there.", in_quotes(key)));
      Json& member = (*place)[std::string(key)];
      key == step ? places.push_back(&member) : add_elements(member, index.substr(0, index.size() - 1), places);
    }
  }
  return places;
}

std::vector<std::string> values_of(std::string_view text) {
  std::vector<std::string> values;
  for (const std::string_view item : split(text, ',')) {
    const std::size_t dots = item.find("..");
    const auto from = to_number(trimmed(item.substr(0, dots)));
    if (trimmed(item).empty())
      throw InputError("a value is empty. Write PLACE=A,B or PLACE=FROM..TO:STEP, with null for unset.");
    if (dots == std::string_view::npos || !from) {
      values.emplace_back(trimmed(item));
      continue;
    }
    const auto [last, stride] = split_once(item.substr(dots + 2), ':');
    const double step = stride.empty() ? 1 : to_number(trimmed(stride)).value_or(0);
    const double steps = (to_number(trimmed(last)).value_or(*from - 1) - *from) / step;
    if (step <= 0 || steps < 0 || steps > kMostPoints)
      throw InputError(fmt::format("{} is no range of up to 100,000 values. Write one as in 2..8 or 0.1..0.3:0.05.",
                                   in_quotes(item)));
    for (int index = 0; index <= steps + 1e-9; ++index)
      values.push_back(fmt::format("{:.15g}", std::round((*from + index * step) * 1e9) / 1e9));
  }
  return values;
}

std::vector<std::string> figure_columns() {
  return {"candidate",
          "rank",
          "gpus",
          "capex",
          "tco",
          "cloud_cost",
          "wait_mean_s",
          "wait_p95_s",
          "utilization",
          "offered_load",
          "overloaded",
          "jobs_unrunnable",
          "capacity_reference_gpu_hours",
          "max_it_kw",
          "break_even_utilization",
          "violations",
          "error"};
}

std::vector<std::string> figures_of(const CandidateResult& c) {
  if (c.error) {
    std::vector<std::string> cells(figure_columns().size());
    cells.front() = c.name;
    cells.back() = *c.error;
    return cells;
  }
  const auto fixed = [](double value, int decimals) { return fmt::format("{:.{}f}", value, decimals); };
  return {c.name,
          c.rank ? std::to_string(*c.rank) : "",
          std::to_string(c.gpus),
          fixed(c.capex.amount(), 2),
          fixed(c.tco.amount(), 2),
          fixed(c.cloud_cost.amount(), 2),
          c.wait_s ? fixed(c.wait_s->mean, 1) : "",
          c.wait_s ? fixed(c.wait_s->p95, 1) : "",
          fixed(c.utilization, 4),
          fixed(c.offered_load, 4),
          c.overloaded ? "yes" : "no",
          std::to_string(c.jobs_unrunnable),
          fixed(c.capacity_reference_gpu_hours, 0),
          fixed(c.max_it_kw, 2),
          fixed(c.break_even_utilization, 4),
          fmt::to_string(fmt::join(c.violations, " ")),
          ""};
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

Sweep::Sweep(Plan plan, const std::vector<std::string>& axes, const Catalog& base)
    : plan_(std::move(plan)), base_(base) {
  for (const std::string& axis : axes) {
    const auto [place, values] = split_once(axis, '=');
    try {
      if (std::ranges::count(axes_, trimmed(place), [](const auto& known) { return known.first; }) > 0)
        throw InputError("this place is varied twice. Give all its values at once.");
      points_ *= axes_.emplace_back(trimmed(place), values_of(values)).second.size();
      if (points_ > kMostPoints) throw InputError("that makes over 100,000 combinations. Give fewer values.");
    } catch (const InputError& error) {
      throw InputError(printable(axis), error.what());
    }
  }
}

std::vector<Assignment> Sweep::values_at(std::size_t point) const {
  std::vector<Assignment> values(axes_.size());
  for (std::size_t axis = axes_.size(); axis-- > 0; point /= axes_[axis].second.size())
    values[axis] = {axes_[axis].first, axes_[axis].second[point % axes_[axis].second.size()]};
  return values;
}

void Sweep::check() {
  // Each value once, beside the first of the other axes. A combination that fails gets the reason in its rows.
  std::size_t stride = points_;
  for (const auto& axis : axes_) {
    stride /= axis.second.size();
    const std::size_t step = axis.second.size() / 50 + 1;
    for (std::size_t value = 0; value < axis.second.size(); value += step)
      (void)with_values(plan_, values_at(value * stride), base_);
  }
  if (!trace_) trace_ = load_workload(plan_.workload);
}

SweepTable Sweep::run_point(std::size_t point, Simulator& simulator) const {
  const std::vector<Assignment> values = values_at(point);
  std::vector<CandidateResult> results;
  try {
    const Plan plan = with_values(plan_, values, base_);
    const bool same_jobs = trace_ && std::ranges::none_of(values, [](const Assignment& value) {
                             return value.first.starts_with("workload");
                           });
    results = (same_jobs ? compare_once(plan, *trace_, base_, simulator)
                         : compare_once(plan, load_workload(plan.workload), base_, simulator))
                  .candidates;
  } catch (const InputError& error) {
    for (const Candidate& candidate : plan_.candidates) results.push_back({{}, candidate.name, 0, error.what()});
  }
  SweepTable table;
  for (const CandidateResult& result : results) {
    if (result.error && result.error->starts_with("the simulation was stopped"))
      throw std::runtime_error(*result.error);
    std::vector<std::string>& row = table.rows.emplace_back(figures_of(result));
    std::ranges::transform(values, std::inserter(row, row.begin()), &Assignment::second);
  }
  return table;
}

SweepTable Sweep::run(std::size_t first, std::size_t end, Simulator& simulator, const Progress& progress) {
  if (!trace_) trace_ = load_workload(plan_.workload);
  std::vector<ParallelTask> tasks;
  for (std::size_t point = first; point < std::min(end, points_); ++point)
    tasks.emplace_back([this, point](Simulator& inner) { return to_json_text(run_point(point, inner)); });
  SweepTable table{figure_columns()};
  std::ranges::transform(axes_, std::inserter(table.columns, table.columns.begin()),
                         [](const auto& axis) { return axis.first; });
  for (const TaskResult& result : simulator.run_parallel(tasks, progress)) {
    if (result.error) throw std::runtime_error(*result.error);
    std::ranges::move(from_json_text<SweepTable>(result.bytes).rows, std::back_inserter(table.rows));
  }
  return table;
}

std::string to_csv(const SweepTable& table) {
  std::string text;
  const auto add = [&](const std::vector<std::string>& cells) {
    for (const std::string& cell : cells) text += (to_number(cell) ? cell : csv_cell(cell)) + ',';
    text.back() = '\n';
  };
  add(table.columns);
  std::ranges::for_each(table.rows, add);
  return text;
}

}  // namespace rackcast
