#pragma once

#include "simcore/planning/comparison/cost_model.hpp"

// Checks on a plan and its results, which report what a person should know before relying on them.
namespace rackcast {

namespace code {
/// A service takes GPUs from a candidate on which some jobs cannot run. Arguments: service, gpus.
inline constexpr const char* kServiceHoldsGpus = "service-holds-gpus";
/// At the slow end of its range, a service needs more GPUs than the candidate has for it. Arguments: service,
/// speed_low, and gpus unless no number meets its targets.
inline constexpr const char* kServiceHasNoMargin = "service-has-no-margin";
/// No layout of the candidate's GPUs meets a service's latency targets. Arguments: service, year.
inline constexpr const char* kServiceUnserved = "service-unserved";
/// Some jobs fit nowhere on the candidate. Arguments: jobs, reason (a key of `unrunnable`), year.
inline constexpr const char* kUnrunnableJobs = "jobs-cannot-run";
/// The figures leave out the jobs that cannot run. No arguments.
inline constexpr const char* kPartialFigures = "partial-figures";
/// Demand exceeds capacity from the start. Argument: offered_load.
inline constexpr const char* kOverloaded = "overloaded";
/// Demand outgrows capacity in a later year. Arguments: year, offered_load.
inline constexpr const char* kOverloadedLater = "overloaded-later";
/// The fleet is overloaded while it waits for a delivery, and the excess is rented. Arguments: year, months.
inline constexpr const char* kOverloadedUntilDelivery = "overloaded-until-delivery";
/// A wait target is missed. Arguments: year (the first), wait_s (then; absent if overloaded), limit_s, percentile,
/// later_years, accounts, and min_gpus and max_gpus where the target has them.
inline constexpr const char* kTargetMissed = "target-missed";
/// More than 5% of busy GPU time is spent waiting for storage. Arguments: share, year.
inline constexpr const char* kStorageLoss = "storage-loss";
/// More than 5% of busy GPU time is spent waiting for the network. Arguments: share, year.
inline constexpr const char* kNetworkLoss = "network-loss";
/// More than 5% of busy GPU time is lost to node failures. Arguments: share, year.
inline constexpr const char* kFailureLoss = "failure-loss";
/// More than 5% of busy GPU time is lost to preemption. Arguments: share, year.
inline constexpr const char* kPreemptionLoss = "preemption-loss";
/// The data does not fit the working storage. Arguments: datasets_tb, checkpoints_tb, capacity_tb, tier, year.
inline constexpr const char* kStorageTooSmall = "storage-too-small";

/// The catalogue differs from the prices that the plan keeps. Arguments: date, values (how many differ).
inline constexpr const char* kKeptPricesDiffer = "kept-prices-differ";
/// Some prices are undated or over a year old. Argument: items.
inline constexpr const char* kStalePrices = "stale-prices";
/// A bursting rule names an account that no job has. Arguments: candidate, account.
inline constexpr const char* kUnknownBurstAccount = "unknown-burst-account";
/// Empty GPU slots are to be filled only after the horizon. Arguments: candidate, year.
inline constexpr const char* kFillAfterHorizon = "fill-after-horizon";
/// A candidate's name gives a number of GPUs that it does not have. Arguments: candidate, gpu, named, actual,
/// true_name.
inline constexpr const char* kNameContradictsHardware = "name-contradicts-hardware";
/// At least 30% of the instance cost pays for GPUs that jobs leave unused. Arguments: provider, share.
inline constexpr const char* kUnusedCloudGpus = "unused-cloud-gpus";
/// Rented storage is a large cost, and its size is only a default. Argument: data_tb (what the jobs need).
inline constexpr const char* kLargeStorageRent = "large-storage-rent";
/// The plan multiplies the prices of hardware, so the result is a what-if. Argument: factor.
inline constexpr const char* kHardwarePricesScaled = "hardware-prices-scaled";
/// The plan multiplies the prices of cloud instances, so the result is a what-if. Argument: factor.
inline constexpr const char* kCloudPricesScaled = "cloud-prices-scaled";
}  // namespace code

/// Checks each year of a priced candidate for unserved services, jobs that cannot run, overload, missed wait targets,
/// lost GPU time and lack of storage.
[[nodiscard]] std::vector<Finding> check_candidate(const Plan& plan, const Demand& demand, const Fleet& fleet,
                                                   const std::vector<CandidateYear>& years,
                                                   const CandidateResult& result);

/// Reports each of the plan's wait targets that a candidate misses in some year.
[[nodiscard]] std::vector<Finding> check_wait_targets(const Plan& plan, const CandidateResult& result);

/// Reports the factors on prices that are not 1.
[[nodiscard]] std::vector<Finding> check_price_factors(const Plan& plan);

/// Checks a comparison for old prices, settings that have no effect, and cloud costs that may be overstated. `base` is
/// the catalogue without the plan's own prices.
[[nodiscard]] std::vector<Finding> check_comparison(const CostModel& costs, const Demand& demand, const Catalog& base,
                                                    const Comparison& result);

/// Reports the filler that a plan leaves out, or else the preemptible work that it could.
[[nodiscard]] std::vector<Finding> check_filler(const FillerSpec& filler, const SchedulerConfig& config,
                                                const Demand& demand);

}  // namespace rackcast
