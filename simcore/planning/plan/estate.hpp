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

/// Returns the value of a name in `by_type` or `by_partition`, or null. An exact key comes before one in another case.
[[nodiscard]] const std::string* stated_gpu(const std::map<std::string, std::string>& gpus, const std::string& name);

/// Returns the existing estate with all its hardware in service, or a cluster with no nodes if the plan has none.
[[nodiscard]] Cluster estate_as_recorded(const Plan& plan, const Catalog& catalog);

/// Prepares the correction of a node group's GPU: the jobs that `recorded_on` places on these nodes get the new model.
void correct_recorded_gpu(Plan& plan, std::size_t group, const std::string& gpu);

/// Returns the money that has become available for purchases up to and including `year`, with tax. Returns nothing if
/// the plan sets no limit on that year.
[[nodiscard]] std::optional<double> budget_through(const Plan& plan, int year);

}  // namespace rackcast
