#pragma once

#include "simcore/planning/comparison/evaluate_plan.hpp"
#include "simcore/reports/comparison_text.hpp"

// Each of these functions runs a model of simcore/planning/comparison/, and then writes its sentences.
namespace rackcast {

/// Returns the result of `evaluate_plan`, with its warnings, violations and recommendation in words.
[[nodiscard]] Comparison compare(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                                 const Progress& progress = {});
/// Does the same, and gives `on_year` each year as soon as it has been replayed.
[[nodiscard]] Comparison compare(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                                 const Progress& progress, const YearListener& on_year);

/// Returns the result of `evaluate_plan_once`, with its warnings, violations and recommendation in words.
[[nodiscard]] Comparison compare_once(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                                      const Progress& progress = {});

/// Returns the result of `evaluate_purchase`, with its violations in words.
[[nodiscard]] Purchase price_purchase(const Plan& plan, const Candidate& candidate, const Catalog& catalog);

/// Ranks the candidates and writes `recommendation`. A candidate is judged by its `violations` rather than its
/// findings, and its costs by their names if they have no kind, so the caller may have built or edited it.
void recommend(Comparison& comparison);

[[deprecated("use caveats")]] [[nodiscard]] std::vector<std::string> reservations(const Comparison& comparison);

}  // namespace rackcast
