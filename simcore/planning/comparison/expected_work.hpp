#pragma once

#include "simcore/planning/plan/plan.hpp"

namespace rackcast {

/// Estimates how long the stages of a command take, before its trace is read, so that progress can be divided among
/// them. The unit is about a second, and only the ratios matter. The plan must outlive this object.
class ExpectedWork {
 public:
  explicit ExpectedWork(const Plan& plan);

  /// Reading or generating the jobs.
  [[nodiscard]] double loading() const;
  /// Growing each year's demand, and pricing it in the cloud.
  [[nodiscard]] double preparing() const;
  /// Replaying every year on a number of fleets.
  [[nodiscard]] double replaying(std::size_t fleets) const;
  /// Pricing and ranking the candidates.
  [[nodiscard]] double pricing() const;
  /// Preparing, replaying and pricing a number of fleets.
  [[nodiscard]] double evaluating(std::size_t fleets) const;
  /// Comparing the plan's own candidates, with and without any calibration profiles.
  [[nodiscard]] double comparing() const;
  /// Evaluating variants of the plan in parallel, as a sweep does.
  [[nodiscard]] double scenarios(std::size_t count) const;
  /// Drawing Monte Carlo samples, and then testing the sensitivity to each input.
  [[nodiscard]] double uncertainty(std::optional<int> samples) const;
  [[nodiscard]] double searching() const;
  /// Replaying the jobs on the cluster that recorded them.
  [[nodiscard]] double recorded_replay(int repeats, bool backtest) const;

 private:
  const Plan& plan_;
  double jobs_;
  double distinct_demand_ = 1;  // the sum of the demand factors of the years whose demand differs
};

/// Counts the fleets that a comparison replays: the candidates, and the baseline if there is one.
[[nodiscard]] std::size_t compared_fleets(const Plan& plan);

}  // namespace rackcast
