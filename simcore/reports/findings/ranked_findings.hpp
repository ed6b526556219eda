#pragma once

// Turns the findings of a comparison into a short list, with what matters most first.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/result.hpp"

namespace rackcast {

/// A change of the plan that settles a finding.
struct Fix {
  std::string label;  ///< a few words for a button, such as "Mark as filler"
  std::function<void(Plan&)> apply;
};

/// One or more findings with the same cause.
struct RankedFinding {
  std::string code;
  Severity severity = Severity::kWarning;
  std::string title;                 ///< at most 60 characters
  std::string text;                  ///< whole sentences, which name the options concerned
  std::vector<std::string> options;  ///< the candidates or the baseline concerned; empty for the whole plan
  std::optional<Money> at_stake;
  std::string path;  ///< the plan key to look at; never empty
  std::optional<Fix> fix;
};

/// Merges the findings of the plan and of its options, and the verdict's caveats, and orders them by the money at
/// stake. `comparison` is the narrated result of `plan`.
[[nodiscard]] std::vector<RankedFinding> ranked_findings(const Comparison& comparison, const Plan& plan,
                                                         const Catalog& base);

}  // namespace rackcast
