#pragma once

#include "simcore/planning/comparison/cost_model.hpp"

namespace rackcast {

struct CandidateForecast {
  Candidate candidate;
  std::vector<CandidateYear> years;
  std::optional<std::string> error;  ///< of the first simulation that failed
  /// Of later years only the costs are wanted. Where those do not depend on who waits, the jobs then go by EASY, in
  /// order of arrival, which is many times quicker to replay.
  bool costs_only = false;
  bool was_killed = false;  ///< `error` comes from a signal
};

/// Brings each forecast up to `last_year`, with a replay for each year in which its demand or its hardware is new, and
/// does the same for the clouds of `costs`.
void forecast_years(CostModel& costs, const Demand& today, const SchedulerSpec& scheduler,
                    const std::vector<Service>& services, Simulator& simulator,
                    const std::vector<CandidateForecast*>& forecasts, int last_year, const Progress& progress);

}  // namespace rackcast
