#pragma once

#include "simcore/planning/comparison/cost_model.hpp"

// Checks on the dates of a fleet, and on yearly limits that can have no effect. They need no replay.
namespace rackcast {

namespace code {
/// Nodes stay in service beyond the service life. Arguments: nodes (the group's name or shape), year (the first beyond
/// it), age_years (when they leave service or the plan ends), life_years, and launch_year if the age is inferred from
/// it.
inline constexpr const char* kPastServiceLife = "past-service-life";
/// The nameplate power of the existing estate alone exceeds the room's limit. Arguments: needed_kw, limit_kw.
inline constexpr const char* kEstateExceedsRoom = "estate-exceeds-room";
/// The stated power of the estate is over the room's limit, or many times its rating. Arguments: stated_kw, rated_kw.
inline constexpr const char* kStatedPowerTooHigh = "stated-power-too-high";
/// The simulated peak exceeds the room's limit, which the estate's stated power keeps. Arguments: peak_kw, limit_kw,
/// stated_kw.
inline constexpr const char* kPeakExceedsRoom = "peak-exceeds-room";
/// The estate's replay peaks above its stated power. Arguments: peak_kw, stated_kw.
inline constexpr const char* kPeakExceedsStated = "peak-exceeds-stated-power";
/// `recorded_on` names a variant of a GPU of which the estate has only others. Arguments: recorded, owned.
inline constexpr const char* kRecordedOnOtherVariant = "recorded-on-other-variant";
/// An order is placed or delivered only after the planning period, or after its retirement. Arguments: what, year.
inline constexpr const char* kNeverInService = "never-in-service";
/// The last working storage retires while nodes stay, and local drives stand in for it unpriced. Argument: year.
inline constexpr const char* kStorageRetired = "storage-retired";
/// A budget arrives after the planning period. Argument: year.
inline constexpr const char* kBudgetAfterHorizon = "budget-after-horizon";
/// A wait target covers no job of the trace. Argument: target (counted from 1).
inline constexpr const char* kTargetCoversNothing = "target-covers-no-job";
/// A wait target names an account that no job has. Arguments: target (counted from 1), account.
inline constexpr const char* kUnknownTargetAccount = "unknown-target-account";
/// Nodes that are to be bought serve only partitions that no job has. Arguments: candidate, partitions.
inline constexpr const char* kUnusedPartitions = "unused-partitions";
}  // namespace code

/// Checks the candidate's own hardware for orders that never enter service and nodes that are kept too long, and the
/// fleet for storage that retires with no successor.
[[nodiscard]] std::vector<Finding> check_fleet_dates(const CostModel& costs, const Candidate& candidate,
                                                     const Fleet& fleet);

/// Checks each year's purchases against the money available. `price_in` gives a year's, at today's prices without tax.
[[nodiscard]] std::vector<Finding> check_budgets(const Plan& plan, const Horizon& horizon,
                                                 const std::function<Money(int year)>& price_in);

/// Checks the rated and the stated power of the existing estate against the room's limit.
[[nodiscard]] std::vector<Finding> check_estate_power(const Plan& plan, const Catalog& hardware);

/// Checks a simulated peak against the room's limit and, for the baseline, against the power stated for the estate.
[[nodiscard]] std::vector<Finding> check_peak_power(const Plan& plan, const Candidate& candidate,
                                                    const CandidateResult& result);

/// Checks the age and the power of the existing estate, and looks for budgets, targets and partitions that have no
/// effect.
[[nodiscard]] std::vector<Finding> check_fleet_settings(const CostModel& costs, const Trace& trace);

}  // namespace rackcast
