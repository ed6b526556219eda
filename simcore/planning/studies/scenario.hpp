#pragma once

#include <array>
#include "simcore/planning/comparison/evaluate_plan.hpp"
#include "workloads/synthesis/grown_traces.hpp"

namespace rackcast {

inline constexpr std::array kInputs{Input::kSpeedUps, Input::kHardwarePrices, Input::kCloudPrices, Input::kGrowth,
                                    Input::kTariff};

/// Returns an input's spread, which is the distance from its median to its P90.
[[nodiscard]] double spread_in(const UncertaintySpec& spec, Input input);

/// A change of one input, measured in spreads: -1 is its P10, and 1 is its P90.
struct Shift {
  Input input = Input::kSpeedUps;
  double spreads = 0;
};

/// Evaluates variants of a plan in which the uncertain inputs take other values. The trace and the catalogue must
/// outlive it.
class ScenarioModel {
 public:
  ScenarioModel(const Plan& plan, const Trace& trace, const Catalog& base);

  [[nodiscard]] double spread_of(Input input) const { return spread_in(plan_.uncertainty, input); }
  /// Returns the factor that a shift applies to the planned value, or for growth the resulting yearly rate.
  [[nodiscard]] double value_of(const Shift& shift) const;

  /// Evaluates the plan with one input shifted.
  [[nodiscard]] Comparison evaluate_shift(const Shift& shift, Simulator& simulator) const;
  /// Evaluates one Monte Carlo sample, in which the jobs are resampled and every input is random. Half of the variance
  /// of hardware prices is common to all of them.
  [[nodiscard]] Comparison evaluate_sample(int sample, Simulator& simulator) const;

 private:
  /// Shifts one input of `plan`. It calls `spreads` once for each job class or price.
  void apply_shift(Plan& plan, Input input, const std::function<double()>& spreads) const;

  Plan plan_;
  const Trace& trace_;
  const Catalog& base_;
  double tariff_ = 0;
  std::vector<CatalogEntry> prices_;  // the catalogue's hardware prices, without the user's own
  GrownTraces grown_;                 // for the shifts that keep the planned growth
};

}  // namespace rackcast
