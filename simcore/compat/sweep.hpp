#pragma once

#include "simcore/compat/compare.hpp"
#include "simcore/reports/studies/sweep_format.hpp"

namespace rackcast {

/// A parameter sweep whose rows have the format of `rackcast sweep`.
class Sweep : public ParameterSweep {
 public:
  using ParameterSweep::ParameterSweep;

  /// Runs `tabulate` with `headline_sweep_format`.
  [[nodiscard]] SweepTable run(std::size_t first, std::size_t end, Simulator& simulator,
                               const Progress& progress = {}) {
    return tabulate(first, end, headline_sweep_format(), simulator, progress);
  }
};

}  // namespace rackcast
