#pragma once

#include "simcore/planning/plan/plan.hpp"
#include "simcore/reports/report.hpp"

namespace rackcast {

/// Says how a figure of a comparison is calculated, and from which inputs.
struct Explanation {
  std::string method;
  std::string kinds;  ///< a sentence that counts the inputs by the type of their source
  TextTable inputs;
  /// For each row of `inputs`, the key that `use_own_figure` takes, or else the plan key that sets it. It may be empty.
  std::vector<std::string> keys;
};

/// Lists the keys of the methods, which are also the values of `TextTable::figures`.
[[nodiscard]] std::vector<std::string> figure_keys();
/// Returns whether `explain` accepts this key.
[[nodiscard]] bool is_explainable(const std::string& figure);
/// Explains one of `figure_keys`, or a candidate's figure by its key in JSON. Throws InputError for any other key.
[[nodiscard]] Explanation explain(const Comparison& comparison, std::size_t candidate, const std::string& figure);
/// The same, but shows the plan's own figures as the user's, even those given after the comparison was made. `catalog`
/// comes from `catalog_of`.
[[nodiscard]] Explanation explain_with_plan(const Comparison& comparison, std::size_t candidate,
                                            const std::string& figure, const Plan& plan, const Catalog& catalog);
/// Returns the table of inputs with the key that `rackcast catalog quote` takes after each name.
[[nodiscard]] TextTable inputs_with_keys(const Explanation& explanation);

/// Tabulates the candidates' hardware and capital cost, which need no simulation. `catalog` comes from `catalog_of`.
[[nodiscard]] TextTable design_table(const Plan& plan, const Catalog& catalog);

}  // namespace rackcast
