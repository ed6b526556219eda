#pragma once

#include "simcore/compat/compare.hpp"
#include "simcore/reports/studies/sweep_format.hpp"

namespace rackcast {

/// A parameter sweep whose rows have the format of `rackcast sweep` in version 0.2.0.
class Sweep : public ParameterSweep {
 public:
  using ParameterSweep::ParameterSweep;

  /// Runs `tabulate` with `headline_sweep_format`, and keeps the columns of version 0.2.0, whose last is "error".
  [[nodiscard]] SweepTable run(std::size_t first, std::size_t end, Simulator& simulator,
                               const Progress& progress = {}) {
    SweepTable table = tabulate(first, end, headline_sweep_format(), simulator, progress);
    while (table.columns.back() != "error") table.columns.pop_back();
    for (std::vector<std::string>& row : table.rows) row.resize(table.columns.size());
    return table;
  }
};

}  // namespace rackcast
