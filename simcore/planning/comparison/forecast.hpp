#pragma once

#include "simcore/planning/comparison/cost_model.hpp"

namespace rackcast {

/// The simulated years of one candidate.
struct CandidateForecast {
  Candidate candidate;
  std::vector<CandidateYear> years;
  std::optional<std::string> error;  ///< of the first simulation that failed
  /// Set if only the costs of later years are needed. Unless those depend on queue waits, such years are then replayed
  /// with EASY backfill in order of arrival, which is many times faster.
  bool costs_only = false;
  bool was_killed = false;  ///< `error` comes from a signal
};

/// Extends each forecast, and the cloud studies of `costs`, to `last_year`. Each period of a candidate's fleet is
/// replayed with its year's demand, unless demand and hardware are those of the period before.
void forecast_years(CostModel& costs, const Demand& today, const SchedulerSpec& scheduler,
                    const std::vector<Service>& services, Simulator& simulator,
                    const std::vector<CandidateForecast*>& forecasts, int last_year, const Progress& progress);

}  // namespace rackcast
