#pragma once

#include <span>
#include <string_view>

#include "simcore/reports/findings/fixes.hpp"

// What the files that make fixes share.
namespace rackcast::fixes {

/// A finding, with the result and the plan that it belongs to.
struct Case {
  const Finding& finding;
  const CandidateResult* option;  ///< null for a finding of the plan
  const Comparison& comparison;
  const Plan& plan;
  const Catalog& base;

  /// Returns the plan's candidate that the finding concerns, or null.
  [[nodiscard]] const Candidate* candidate() const;
  /// Returns the last index in the finding's path, as in "candidates[0].nodes[2]". It is 0 if there is none.
  [[nodiscard]] std::size_t last_index() const;
};

struct Rule {
  std::string_view code;
  std::optional<Fix> (*make)(const Case&);
};

/// Makes a fix that changes one candidate. It does nothing to a plan that no longer has a candidate of that name.
[[nodiscard]] Fix change_candidate(const Candidate& candidate, std::string label,
                                   std::function<void(Candidate&)> change);

/// Returns the rules that raise a limit, or change an option so that it keeps one.
[[nodiscard]] std::span<const Rule> limit_rules();

}  // namespace rackcast::fixes
