#pragma once

#include "simcore/planning/comparison/cost_model.hpp"

// Checks the replays of a finished comparison against other limits.
namespace rackcast {

/// Returns whether the result of `compared` holds the waits by which each of the targets of `changed` is judged.
[[nodiscard]] bool knows_waits_for(const Plan& compared, const Plan& changed);

/// Replaces a fleet's targets, and its violations of the budget, the room and the targets, with those under `changed`.
/// `purchase` is the fleet's under `changed`.
void shift_limits(const Plan& compared, const CostModel& changed, const Purchase& purchase, CandidateResult& fleet);

}  // namespace rackcast
