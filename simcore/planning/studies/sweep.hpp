#pragma once

#include "simcore/planning/comparison/compare.hpp"

namespace rackcast {

/// A place in a plan's JSON, as in `candidates[0].nodes[*].count`, and a value as it would be typed.
using Assignment = std::pair<std::string, std::string>;

/// Throws InputError where a place is not there, or the result is no sound plan.
[[nodiscard]] Plan with_values(const Plan& plan, const std::vector<Assignment>& values, const Catalog& base);

/// A plan's comparison at every combination of some values. Its points can be run in any order, anywhere.
class Sweep {
 public:
  /// An axis is `PLACE=A,B,C` or `PLACE=FROM..TO[:STEP]`. Throws InputError. `base` must outlive the sweep.
  Sweep(Plan plan, const std::vector<std::string>& axes, const Catalog& base);

  [[nodiscard]] std::size_t points() const { return points_; }
  /// Throws InputError for the first point that is no sound plan, and for a trace that cannot be read.
  void check();

  /// The rows of the points from `first` up to `end`. A point that cannot be compared has the reason in its rows.
  /// Throws std::runtime_error where a simulation was killed, which is worth another try.
  [[nodiscard]] SweepTable run(std::size_t first, std::size_t end, Simulator& simulator, const Progress& progress = {});

 private:
  [[nodiscard]] std::vector<Assignment> values_at(std::size_t point) const;
  [[nodiscard]] SweepTable run_point(std::size_t point, Simulator& simulator) const;

  Plan plan_;
  const Catalog& base_;
  std::vector<std::pair<std::string, std::vector<std::string>>> axes_;
  std::size_t points_ = 1;
  std::optional<Trace> trace_;  // of the plan as it stands
};

[[nodiscard]] std::string to_csv(const SweepTable& table);

}  // namespace rackcast
