#pragma once

#include "simcore/planning/plan/plan.hpp"

// Combines a plan's existing estate with its candidates.
namespace rackcast {

inline constexpr const char* kBaselineName = "Buy nothing";

/// Returns a candidate together with the plan's existing estate: the candidate's own node groups and storage in their
/// order, followed by those of the estate, which are marked as owned and have the candidate's changes applied. The
/// candidate takes the estate's networks, bursting rule and GPU sharing unless it names its own. Throws InputError,
/// starting with the candidate's key at fault, for a change that matches no nodes.
[[nodiscard]] Candidate with_estate(const Plan& plan, Candidate candidate);

/// Returns the candidate that adds nothing to the existing estate.
[[nodiscard]] inline Candidate baseline_candidate() { return {kBaselineName}; }

/// Returns the money that has become available for purchases up to and including `year`, with tax. Returns nothing if
/// the plan sets no limit on that year.
[[nodiscard]] std::optional<double> budget_through(const Plan& plan, int year);

}  // namespace rackcast
