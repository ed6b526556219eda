#include "simcore/planning/results/study_json.hpp"
#include "simcore/calibration/acceptance_checks.hpp"
#include "simcore/planning/results/replay_result.hpp"

namespace rackcast {

RACKCAST_JSON(HybridPoint, nodes, gpus, tco, burst_cost, wait_p95_s, burst_share, obstacle)
RACKCAST_JSON(HybridCurve, candidate, currency, node, years, after_wait_hours, points, cheapest, summary, warnings)
RACKCAST_JSON(SweepTable, columns, rows)
RACKCAST_JSON(BacktestRow, name, jobs, wait_s, observed_wait_s, utilization, observed_utilization)
RACKCAST_JSON(AvailabilityFit, availability, unexplained_idle_share, first_half_observed_wait_s, first_half_wait_s,
              second_half_observed_wait_s, second_half_wait_s, second_half_unfitted_wait_s)
RACKCAST_JSON(Backtest, grade, verdict, overall, by_size, by_month, fit)
RACKCAST_JSON(ReplayResult, policy, repeats, nodes, unit, capacity, availability, jobs_completed, jobs_unrunnable,
              unrunnable, utilization, wait_s, eligible_wait_s, observed_wait_s, observed_eligible_wait_s, backtest,
              ignored_settings, unrelated_settings, warnings)
RACKCAST_JSON(AcceptanceLine, file, subject, check, required, found, result)
RACKCAST_JSON(Acceptance, gpu, verdict, summary, lines)

RACKCAST_JSON_TEXT(HybridCurve, "rackcast-hybrid/1")
RACKCAST_JSON_TEXT(SweepTable, "rackcast-sweep/1")
RACKCAST_JSON_TEXT(ReplayResult, "rackcast-replay/1")
RACKCAST_JSON_TEXT(Acceptance, "rackcast-acceptance/1")

}  // namespace rackcast
