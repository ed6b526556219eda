#pragma once

#include "simcore/reports/findings/ranked_findings.hpp"

namespace rackcast {

/// Returns the change of the plan that settles a finding of `option`, or of the plan if that is null. Returns nothing
/// where the remedy needs a fact that only the user has.
[[nodiscard]] std::optional<Fix> fix_for(const Finding& finding, const CandidateResult* option,
                                         const Comparison& comparison, const Plan& plan, const Catalog& base);

}  // namespace rackcast
