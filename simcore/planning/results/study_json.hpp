#pragma once

#include "simcore/json_members.hpp"
#include "simcore/planning/results/study_results.hpp"

namespace rackcast {

RACKCAST_JSON(Relaxation, limit, from, to, design)
RACKCAST_JSON(SearchReport, designs, possible, simulated, on_front, cheapest, best, relaxations)
RACKCAST_JSON(Band, p10, p50, p90)
RACKCAST_JSON(CandidateRange, name, mean_wait, p95_wait, tco, cloud_cost, chance_best, chance_ruled_out)
RACKCAST_JSON(Swing, input, low, high, lead_low, lead_high, best_low, best_high)
RACKCAST_JSON(Uncertainty, draws, summary, choice, runner_up, lead, chance_renting, candidates, tornado)

}  // namespace rackcast
