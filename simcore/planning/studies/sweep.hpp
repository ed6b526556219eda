#pragma once

#include <functional>
#include "simcore/planning/results/result.hpp"
#include "simcore/planning/studies/plan_values.hpp"
#include "simcore/simulator.hpp"
#include "workloads/synthesis/grown_traces.hpp"

namespace rackcast {

/// Says how a sweep turns the comparison at one point into table rows.
struct SweepFormat {
  std::vector<std::string> columns;
  /// Returns one row for each candidate, and one for any baseline. It runs in the process that evaluated the point.
  std::function<std::vector<std::vector<std::string>>(Comparison)> rows_of;
};

/// Compares a plan's candidates at every combination of some values. Each combination is a point, and points can be
/// run in any order and on any machine.
class ParameterSweep {
 public:
  /// Each axis is `PATH=A,B,C` or `PATH=FROM..TO[:STEP]`. `base` must outlive the sweep. Throws InputError.
  ParameterSweep(Plan plan, const std::vector<std::string>& axes, const Catalog& base);

  [[nodiscard]] std::size_t points() const { return points_; }

  /// Tries a sample of each axis's values, and reads the job trace. Throws InputError for the first fault.
  void check(const Progress& progress = {});

  /// Lists every file that the plan reads, as it stands or at any point, each once and in a fixed order.
  [[nodiscard]] std::vector<std::filesystem::path> input_files() const;

  /// Evaluates the points from `first` up to but excluding `end`, in parallel. Each row starts with the point's values.
  /// If a point's plan is invalid, its candidates carry the error. Throws std::runtime_error if a simulation was
  /// killed, because the same point may then succeed on another try.
  [[nodiscard]] SweepTable tabulate(std::size_t first, std::size_t end, const SweepFormat& format, Simulator& simulator,
                                    const Progress& progress = {});

 private:
  struct Axis {
    std::string path;
    std::vector<std::string> values;
  };

  /// Returns the values at one point of the grid that `axes` span. The last axis varies fastest.
  [[nodiscard]] static std::vector<Assignment> values_at(const std::vector<Axis>& axes, std::size_t point);
  [[nodiscard]] std::vector<std::filesystem::path> files_with(const std::vector<Assignment>& values) const;
  [[nodiscard]] Comparison evaluate(const std::vector<Assignment>& values, Simulator& simulator) const;

  Plan plan_;
  const Catalog& base_;
  std::vector<Axis> axes_;
  std::size_t points_ = 1;
  std::optional<Trace> trace_;        // of the unchanged plan
  std::optional<GrownTraces> grown_;  // its later years
};

/// Returns the table as CSV, with text quoted so that a spreadsheet does not run it as a formula.
[[nodiscard]] std::string to_csv(const SweepTable& table);

}  // namespace rackcast
