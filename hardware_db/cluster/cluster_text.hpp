#pragma once

#include <string>
#include <vector>

#include "hardware_db/support/finding.hpp"

// Sentences for the findings of this folder. They are here rather than in simcore/reports/, because programs that link
// only hardware_db get them from `broken_limits` and `Cluster::warnings`.
namespace rackcast {

/// Returns the sentence for a finding of `resolve_cluster` or `check_site_limits`. Throws std::logic_error for any
/// other code.
[[nodiscard]] std::string describe_cluster_finding(const Finding& finding);

/// Returns the sentence for each of those findings, in order.
[[nodiscard]] std::vector<std::string> describe_cluster_findings(const std::vector<Finding>& findings);

}  // namespace rackcast
