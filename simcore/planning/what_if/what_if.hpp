#pragma once

// Changes one input of a plan at a time, and finds the values at which the verdict flips.

#include <optional>
#include <string>
#include <vector>

#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/result.hpp"
#include "simcore/planning/results/what_if_report.hpp"

namespace rackcast {

/// Returns whether a change of the input needs new replays, so that `preview` cannot follow it.
[[nodiscard]] inline bool needs_replay(WhatIfInput input) {
  return input == WhatIfInput::kGrowth || input == WhatIfInput::kNodes;
}

/// Lists the controls that apply to a plan, in the order of WhatIfInput. `comparison` is the plan's result, and
/// `candidate` the index of the one whose nodes vary. It takes milliseconds, and so searches only the inputs that
/// `preview` can follow.
[[nodiscard]] std::vector<WhatIfControl> what_if_controls(const Plan& plan, const Comparison& comparison,
                                                          std::optional<std::size_t> candidate, const Catalog& base);

/// Returns whether `what_if_controls` lists an input.
[[nodiscard]] bool what_if_applies(WhatIfInput input, const Plan& plan, const Comparison& comparison,
                                   std::optional<std::size_t> candidate, const Catalog& base);

/// The smallest and the largest value that a plan may have for an input.
struct WhatIfBounds {
  double least = 0, most = 0;
};

[[nodiscard]] WhatIfBounds what_if_bounds(WhatIfInput input);

/// Returns the value that an input has in a plan, with defaults applied. `candidate` matters only for kNodes.
[[nodiscard]] std::optional<double> what_if_value(const Plan& plan, WhatIfInput input,
                                                  std::optional<std::size_t> candidate, const Catalog& base);

/// Sets an input. No value removes a limit, or restores a default. `candidate` matters only for kNodes, and its name
/// follows its hardware.
void set_what_if(Plan& plan, WhatIfInput input, std::optional<double> value, std::optional<std::size_t> candidate);

/// Sets every input back to what `pinned` has, and leaves other edits alone. A candidate gets its node count and its
/// name back if it differs from the pinned one in nothing else.
void restore_what_ifs(Plan& plan, const Plan& pinned);

/// Returns the result of `changed` without a replay, given the result of `compared`. Returns nothing unless the two
/// plans differ only in prices and limits that the controls set. The result has findings but no sentences.
[[nodiscard]] std::optional<Comparison> preview(const Comparison& comparison, const Plan& compared, const Plan& changed,
                                                const Catalog& base);

/// Reads the controls from the output of `rackcast whatif --json`.
[[nodiscard]] std::vector<WhatIfControl> what_if_controls_in(const std::string& json);

}  // namespace rackcast
