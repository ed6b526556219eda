#include "simcore/planning/studies/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/evaluation.hpp"
#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/plan/input_files.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast {
namespace {

constexpr std::size_t kMaxSweepPoints = 100'000;

/// Expands a comma-separated list of values and ranges.
std::vector<std::string> values_of(std::string_view text) {
  std::vector<std::string> values;
  for (const std::string_view item : split(text, ',')) {
    const std::size_t dots = item.find("..");
    const auto from = to_number(trimmed(item.substr(0, dots)));
    if (trimmed(item).empty())
      throw InputError("a value is empty. Write PATH=A,B or PATH=FROM..TO:STEP, and null to unset a key.");
    if (dots == std::string_view::npos || !from) {
      values.emplace_back(trimmed(item));
      continue;
    }
    const auto [last, stride] = split_once(item.substr(dots + 2), ':');
    const double step = stride.empty() ? 1 : to_number(trimmed(stride)).value_or(0);
    const double steps = (to_number(trimmed(last)).value_or(*from - 1) - *from) / step;
    if (step <= 0 || steps < 0 || steps > kMaxSweepPoints)
      throw InputError(fmt::format(
          "{} is not a rising range of at most 100,000 values. Write a range such as 2..8 or 0.1..0.3:0.05.",
          in_quotes(item)));
    for (int index = 0; index <= steps + 1e-9; ++index)
      values.push_back(fmt::format("{:.15g}", std::round((*from + index * step) * 1e9) / 1e9));
  }
  return values;
}

}  // namespace

ParameterSweep::ParameterSweep(Plan plan, const std::vector<std::string>& axes, const Catalog& base)
    : plan_(std::move(plan)), base_(base) {
  for (const std::string& axis : axes) {
    const auto [path, values] = split_once(axis, '=');
    try {
      if (std::ranges::count(axes_, trimmed(path), &Axis::path) > 0)
        throw InputError("this key is varied twice. Give all its values in one list.");
      axes_.push_back({std::string(trimmed(path)), values_of(values)});
      points_ *= axes_.back().values.size();
      if (points_ > kMaxSweepPoints) throw InputError("the sweep has over 100,000 combinations. Give fewer values.");
    } catch (const InputError& error) {
      throw InputError(printable(axis), error.what());
    }
  }
}

std::vector<Assignment> ParameterSweep::values_at(const std::vector<Axis>& axes, std::size_t point) {
  std::vector<Assignment> values(axes.size());
  for (std::size_t axis = axes.size(); axis-- > 0; point /= axes[axis].values.size())
    values[axis] = {axes[axis].path, axes[axis].values[point % axes[axis].values.size()]};
  return values;
}

void ParameterSweep::check(const Progress& progress) {
  // Up to 50 values of each axis are tried with the first value of every other axis. A combination that fails only
  // later gets the reason in its rows.
  std::size_t stride = points_;
  for (const Axis& axis : axes_) {
    stride /= axis.values.size();
    const std::size_t step = axis.values.size() / 50 + 1;
    for (std::size_t value = 0; value < axis.values.size(); value += step)
      (void)with_values(plan_, values_at(axes_, value * stride), base_);
  }
  if (!trace_) trace_ = load_workload(plan_.workload, progress);
}

std::vector<std::filesystem::path> ParameterSweep::files_with(const std::vector<Assignment>& values) const {
  try {
    return rackcast::input_files(with_values(plan_, values, base_));
  } catch (const InputError&) {
    return {};  // a point with an invalid plan is never run
  }
}

std::vector<std::filesystem::path> ParameterSweep::input_files() const {
  // Building 100,000 plans would take minutes. A numeric axis whose two ends read the same files does not name files,
  // so it is held at its first value.
  std::vector<Axis> axes = axes_;
  const std::vector<std::filesystem::path> at_start = files_with(values_at(axes_, 0));
  std::size_t points = 1;
  for (std::size_t index = 0; index < axes.size(); ++index) {
    std::vector<std::string>& values = axes[index].values;
    if (std::ranges::all_of(values, [](const std::string& value) { return to_number(value).has_value(); })) {
      std::vector<Assignment> at_end = values_at(axes_, 0);
      at_end[index].second = values.back();
      if (files_with(at_end) == at_start) values.resize(1);
    }
    points *= values.size();
  }
  std::vector<std::filesystem::path> files;
  std::set<std::filesystem::path> seen;
  const auto add = [&](const std::vector<std::filesystem::path>& more) {
    for (const std::filesystem::path& file : more) {
      std::error_code unknown;
      if (seen.insert(std::filesystem::absolute(file, unknown).lexically_normal()).second) files.push_back(file);
    }
  };
  add(rackcast::input_files(plan_));
  for (std::size_t point = 0; point < points; ++point) add(files_with(values_at(axes, point)));
  return files;
}

Comparison ParameterSweep::evaluate(const std::vector<Assignment>& values, Simulator& simulator) const {
  Comparison comparison;
  try {
    const Plan plan = with_values(plan_, values, base_);
    const bool same_jobs = trace_ && std::ranges::none_of(values, [](const Assignment& value) {
                             return value.first.starts_with("workload") && value.first != "workload.growth";
                           });
    if (same_jobs && grown_ && !plan.candidates.empty()) {
      comparison = Evaluation(plan, *trace_, base_, simulator, &*grown_).compare(false);
    } else {
      comparison = same_jobs ? evaluate_plan_once(plan, *trace_, base_, simulator)
                             : evaluate_plan_once(plan, load_workload(plan.workload), base_, simulator);
    }
  } catch (const InputError& error) {
    for (const Candidate& candidate : plan_.candidates)
      comparison.candidates.push_back({{}, candidate.name, 0, error.what()});
    if (plan_.existing) comparison.baseline = CandidateResult{{}, kBaselineName, 0, error.what()};
  }
  for (const CandidateResult& candidate : comparison.candidates) {
    if (candidate.was_killed) throw SimulationKilled(candidate.error.value_or(""));
  }
  if (const auto& baseline = comparison.baseline; baseline && baseline->was_killed)
    throw SimulationKilled(baseline->error.value_or(""));
  return comparison;
}

SweepTable ParameterSweep::tabulate(std::size_t first, std::size_t end, const SweepFormat& format, Simulator& simulator,
                                    const Progress& progress) {
  if (!trace_) trace_ = load_workload(plan_.workload);
  const auto changes_jobs = [](const Axis& axis) { return axis.path.starts_with("workload"); };
  if (!grown_ && first + 1 < std::min(end, points_) && std::ranges::none_of(axes_, changes_jobs))
    grown_.emplace(*trace_, plan_.workload.growth, Horizon{plan_.years.value_or(kDefaultYears)}.count(),
                   plan_.workload.seed);
  std::vector<ParallelTask> tasks;
  for (std::size_t point = first; point < std::min(end, points_); ++point) {
    tasks.emplace_back([this, point, &format](Simulator& inner) {
      const std::vector<Assignment> values = values_at(axes_, point);
      SweepTable part{.rows = format.rows_of(evaluate(values, inner))};
      for (std::vector<std::string>& row : part.rows)
        std::ranges::transform(values, std::inserter(row, row.begin()), &Assignment::second);
      return to_json_text(part);
    });
  }
  SweepTable table{format.columns};
  std::ranges::transform(axes_, std::inserter(table.columns, table.columns.begin()), &Axis::path);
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
