#pragma once

#include "simcore/planning/pricing.hpp"

namespace rackcast {

struct CandidateForecast {
  std::vector<CandidateYear> years;
  std::optional<std::string> error;  ///< of the first simulation that failed
};

/// Replays each candidate in each year in which its demand or its hardware is new, and adds those years to the clouds
/// of `pricing`.
[[nodiscard]] std::vector<CandidateForecast> forecast_years(Pricing& pricing, const Demand& today,
                                                            const SchedulerSpec& scheduler,
                                                            const std::vector<Service>& services, Simulator& simulator,
                                                            const Progress& progress);

}  // namespace rackcast
