#pragma once

#include "simcore/procurement/bid_candidate.hpp"
#include "simcore/procurement/grant.hpp"
#include "simcore/procurement/tender.hpp"

// Puts the findings of simcore/procurement/ into words.
namespace rackcast {

/// Returns the sentence for a finding about a grant, a requirement or a bid. Throws std::logic_error for any other.
[[nodiscard]] std::string describe_procurement_finding(const Finding& finding);
/// Returns the sentence for each of those findings, in order.
[[nodiscard]] std::vector<std::string> describe_procurement_findings(const std::vector<Finding>& findings);

/// Writes the texts of the findings, and fills `conflicts` from them.
void narrate(GrantSums& grant);
/// Writes the texts of the findings, and fills `warnings` from them.
void narrate(Requirements& requirements);

/// Says in a few words why a bid is not scored. Returns an empty string for one that is.
[[nodiscard]] std::string reason_not_scored(BidStatus status);

/// Says which candidate a bid became, what it costs, and what had to be assumed.
[[nodiscard]] std::vector<std::string> describe_bid_candidate(const BidCandidate& bid);

}  // namespace rackcast
