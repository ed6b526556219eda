#pragma once

#include "simcore/reports/procurement_text.hpp"

// Each of these functions runs a model of simcore/procurement/, and then writes its sentences.
namespace rackcast {

/// Returns the result of `evaluate_grant`, with its conflicts in words.
[[nodiscard]] GrantSums work_out_grant(const Plan& plan, const Funder& funder, const CandidateResult& candidate,
                                       const Catalog& catalog);

/// Returns the result of `draft_requirements`, with its warnings in words.
[[nodiscard]] Requirements requirements_of(const Plan& plan, const Candidate& candidate, const Catalog& catalog);

}  // namespace rackcast
