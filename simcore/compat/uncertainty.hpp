#pragma once

#include "simcore/compat/compare.hpp"
#include "simcore/planning/studies/scenario.hpp"
#include "simcore/planning/studies/uncertainty.hpp"

namespace rackcast {

/// Runs `assess_uncertainty`, and adds its result to the comparison with `attach_uncertainty`. Throws InputError.
void add_uncertainty(Comparison& comparison, int draws, const Plan& plan, const Trace& trace, const Catalog& base,
                     Simulator& simulator, const Progress& progress = {});

/// A ScenarioModel whose results come with their sentences.
class Scenarios : public ScenarioModel {
 public:
  using ScenarioModel::ScenarioModel;

  /// Returns an input's label, such as "Cloud prices".
  [[nodiscard]] static std::string name_of(Input input);
  /// Returns the shifted value in words, such as "20% higher".
  [[nodiscard]] std::string describe(const Shift& shift) const;

  /// Runs `evaluate_shift`, and writes the sentences.
  [[nodiscard]] Comparison shifted(const Shift& shift, Simulator& simulator) const;
  /// Runs `evaluate_sample`, and writes the sentences.
  [[nodiscard]] Comparison drawn(int draw, Simulator& simulator) const;
};

}  // namespace rackcast
