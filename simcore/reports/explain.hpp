#pragma once

#include "simcore/planning/plan/plan.hpp"
#include "simcore/reports/report.hpp"

namespace rackcast {

/// Where a figure of a comparison comes from.
struct Explanation {
  std::string method;
  std::string kinds;  ///< how many of its inputs are measured, the user's own, published or estimated
  TextTable inputs;
};

/// The keys that tables give their rows.
[[nodiscard]] std::vector<std::string> figure_keys();
/// Throws InputError for an unknown key.
[[nodiscard]] Explanation explain(const Comparison& comparison, std::size_t candidate, const std::string& figure);

/// The candidates side by side, by what needs no simulation. `catalog` is that of `catalog_of`.
[[nodiscard]] TextTable design_table(const Plan& plan, const Catalog& catalog);

}  // namespace rackcast
