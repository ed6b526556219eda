#pragma once

#include "simcore/planning/comparison/cost_model.hpp"

// Reduces the periods of a fleet to the figures of each year that are not money.
namespace rackcast {

/// A period of a fleet, with the replay of its year's demand on it.
struct ReplayedPeriod {
  const FleetPeriod* when = nullptr;
  const Simulated* replay = nullptr;  ///< null if the fleet has no GPUs then, so that all the work is rented
};

[[nodiscard]] std::vector<ReplayedPeriod> replayed_periods(const Fleet& fleet, int year, const CandidateYear& replays);

/// Returns a percentile of the waits of several periods together. Each period gives its waits at the percentiles from 0
/// to 100, and counts in proportion to its weight.
[[nodiscard]] double pooled_percentile(const std::vector<std::pair<double, const std::vector<double>*>>& periods,
                                       double percentile);

/// Returns whether a target holds in a year, whose last period is `last`.
[[nodiscard]] bool is_met(const TargetYear& target, const YearResult& year, const FleetPeriod& last);

/// Fills in a year's hardware, load, capacity, waits and targets.
[[nodiscard]] YearResult summarise_year(const Plan& plan, const Site& site, const Fleet& fleet, int year,
                                        const CandidateYear& replays);

/// Sets `worst_year`, `worst_wait_s` and `saturation_year` from `by_year`. Years before `first_year` count only if they
/// are overloaded.
void find_critical_years(int first_year, double saturated_load, CandidateResult& result);

/// Lists the node groups, added GPUs and storage tiers that are in service or ordered within `years`.
[[nodiscard]] std::vector<FleetEntry> fleet_entries(const Fleet& fleet, double years, const Catalog& catalog);

}  // namespace rackcast
