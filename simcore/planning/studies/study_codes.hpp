#pragma once

// The codes of the studies' findings. Each comment lists the finding's arguments.

namespace rackcast::code::search {

// Why a design's limit binds. These describe the design with one node more.

/// It would exceed the budget: excess, currency.
inline constexpr const char* kBoundByBudget = "bound-by-budget";
/// It would exceed the room's power limit: excess_kw.
inline constexpr const char* kBoundByRoomPower = "bound-by-room-power";
/// It would exceed the number of racks.
inline constexpr const char* kBoundByRacks = "bound-by-racks";

// These describe the design with one node fewer.

/// A job or a service would not fit.
inline constexpr const char* kBoundByJobSize = "bound-by-job-size";
/// It would be overloaded: year, if it is known.
inline constexpr const char* kBoundByOverload = "bound-by-overload";
/// It would send so much work to the cloud that it would cost more.
inline constexpr const char* kBoundByBursting = "bound-by-bursting";
/// It would miss one of the plan's targets: year, wait_s, percentile.
inline constexpr const char* kBoundByYearlyTarget = "bound-by-yearly-target";
/// It would exceed search.wait_hours in year 1: wait_p95_s.
inline constexpr const char* kBoundByWaitTarget = "bound-by-wait-target";

/// No limit stops the design from growing, and it has no node to remove.
inline constexpr const char* kFreeToGrow = "free-to-grow";
/// No limit stops the design from growing or shrinking.
inline constexpr const char* kFreeToResize = "free-to-resize";

// Caveats about one design.

/// Most of its work runs in the cloud: share.
inline constexpr const char* kMostlyRented = "mostly-rented";
/// Its last order serves for less than a year of the planning period: year, months.
inline constexpr const char* kLateOrder = "late-order";
/// Several nodes work on their local drives, with no shared storage.
inline constexpr const char* kLocalStorageOnly = "local-storage-only";
/// Its later purchases need money beyond the plan's `budget`: amount, currency, year (of the first of them).
inline constexpr const char* kNeedsLaterMoney = "needs-later-money";
/// Keeping nodes that it retires early would break a limit of the room: nodes, and excess_kw unless it is the racks.
inline constexpr const char* kRetiresForRoom = "retires-for-room";
/// Keeping nodes that it retires early would cost more: nodes.
inline constexpr const char* kRetiresToSave = "retires-to-save";
/// Its new nodes do not join the estate's fabric: fabric.
inline constexpr const char* kSeparateFabric = "separate-fabric";
/// It only just meets a wait target: year, wait_s, limit_s.
inline constexpr const char* kNarrowMargin = "narrow-margin";

// About the search as a whole.

/// A reported design is simpler than the cheapest, and costs little more: design, extra, currency.
inline constexpr const char* kSimplerDesign = "simpler-design";
/// The plan has only `budget`, and the search paid for later purchases from it too.
inline constexpr const char* kBudgetCoversAllYears = "budget-covers-all-years";
/// No design fits into `budget` as a whole, so the search applied it to year 1 alone.
inline constexpr const char* kBudgetCoversYearOne = "budget-covers-year-1";
/// The only limit on waits is search.wait_hours, which applies to year 1 alone: wait_s.
inline constexpr const char* kWaitLimitCoversYearOne = "wait-limit-covers-year-1";
/// A design was dropped because its simulation failed: design, error.
inline constexpr const char* kDesignFailed = "design-failed";
/// The plan has no budget, so only the search's own bounds limit the throughput.
inline constexpr const char* kNoBudget = "no-budget";
/// The plan has no wait target.
inline constexpr const char* kNoWaitTarget = "no-wait-target";
/// No design qualifies, and a job could not run on a design that was replayed: reason.
inline constexpr const char* kJobUnrunnable = "job-unrunnable";

}  // namespace rackcast::code::search

namespace rackcast::code::hybrid {

/// No number of nodes runs all the work within the limits.
inline constexpr const char* kNothingFeasible = "no-node-count-feasible";
/// Renting everything is cheapest: tco, currency.
inline constexpr const char* kRentEverything = "rent-everything";
/// Owning some nodes is cheapest: nodes, node, tco, currency, burst_share and wait_p95_s of year 1, cloud_share,
/// worst_year, worst_wait_p95_s, has_estate.
inline constexpr const char* kOwnNodes = "own-nodes";
/// The same, where over half of the work runs in the cloud.
inline constexpr const char* kMostlyRented = "mostly-rented";
/// The same, where the existing estate with bursting is cheapest.
inline constexpr const char* kKeepEstate = "keep-estate";
/// The candidate has no burst rule, so the default one was used.
inline constexpr const char* kBurstRuleAssumed = "burst-rule-assumed";
/// The cheapest point is the largest that was tried.
inline constexpr const char* kLargestIsCheapest = "largest-is-cheapest";

}  // namespace rackcast::code::hybrid

// Here `input` is `key_of(Input)`, and a value is a factor on the planned value, or for growth the yearly rate.
namespace rackcast::code::uncertainty {

/// This is the smallest change of one input that changes the decision: input, spreads, value, and candidate, which is
/// the name of the new best option and is absent if that is renting, or if no option is feasible, which adds "none".
inline constexpr const char* kDecisionChanges = "decision-changes";
/// The same, where the change makes the chosen candidate infeasible. It also has the argument choice, for its name.
inline constexpr const char* kChoiceRuledOut = "choice-ruled-out";
/// No single input changes the decision: spreads, the farthest that was tried.
inline constexpr const char* kDecisionHolds = "decision-holds";
/// An input has the default spread: input, and its P10 and P90 as low and high.
inline constexpr const char* kDefaultSpread = "default-spread";
/// The ranges of the waits include the error of the scheduler's model: low, high, source ("backtest" or "plan").
inline constexpr const char* kWaitError = "wait-error";
/// They leave it out, because there is nothing to backtest.
inline constexpr const char* kWaitErrorUnknown = "wait-error-unknown";

}  // namespace rackcast::code::uncertainty
