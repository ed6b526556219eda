#pragma once

#include "simcore/planning/results/result.hpp"

// Finds the money that a finding puts in doubt, from the result alone. docs/results.md defines each amount.
namespace rackcast {

/// Returns the cheapest feasible option, or null if there is none.
[[nodiscard]] const VerdictOption* leading_option(const Verdict& verdict);

/// Returns how much more `option` costs than the leading option, with the cost of waiting. It is negative for a cheaper
/// option that is ruled out, and absent if no option is feasible.
[[nodiscard]] std::optional<Money> behind_leader(const CandidateResult& option, const Verdict& verdict);

/// Returns whether a finding keeps its option from being ranked.
[[nodiscard]] bool rules_out(const Finding& finding);

/// Returns the most by which the leader's or its rival's cost moves when the speed-ups move to their 90th percentile.
[[nodiscard]] double speed_swing(const Verdict& verdict);

/// Returns the money at stake in a finding of `option`, or in one of the plan if that is null. For a code that has no
/// rule here, it returns the finding's own `at_stake`.
[[nodiscard]] std::optional<double> money_at_stake(const Finding& finding, const CandidateResult* option,
                                                   const Comparison& comparison);

/// Sets `at_stake` in the findings of the plan, the candidates and the baseline. The verdict must be up to date.
void set_money_at_stake(Comparison& comparison);

}  // namespace rackcast
