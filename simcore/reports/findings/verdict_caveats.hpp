#pragma once

#include "simcore/planning/results/result.hpp"

// The caveats of a verdict, as findings. They follow from a result, and so are not stored in it.
namespace rackcast {

namespace code {
/// Renting all the work costs less than any option that keeps the existing estate. No arguments.
inline constexpr const char* kEstateCostsMore = "estate-costs-more";
/// Renting costs less than buying only at a minority of the providers. No arguments.
inline constexpr const char* kFewCheapProviders = "few-cheap-providers";
/// The best candidate has much more storage than the rent includes. Arguments: owned_tb, rented_tb.
inline constexpr const char* kStorageNotRented = "storage-not-rented";
/// Gaming cards or slow GPUs would cost less to rent. No arguments.
inline constexpr const char* kSlowerGpusCheaper = "slower-gpus-cheaper";
/// Another provider costs less than that of the site's cloud bill. No arguments.
inline constexpr const char* kCheaperProvider = "cheaper-provider";
/// A candidate that is too small would be the best to buy with a bursting rule. Arguments: candidate, after_hours.
inline constexpr const char* kHybridOption = "hybrid-option";
/// No job has a measured GPU utilisation. No arguments.
inline constexpr const char* kGpuUseUnmeasured = "gpu-use-unmeasured";
/// A candidate could not be simulated. No arguments.
inline constexpr const char* kSimulationFailed = "simulation-failed";
}  // namespace code

/// Lists what the comparison with renting rests on, each with its sentence and its money at stake. `best` is the fleet
/// that the verdict chooses or else the best to buy, and may be null. The verdict must have an option.
[[nodiscard]] std::vector<Finding> rent_caveats(const Comparison& comparison, const Verdict& verdict,
                                                const CandidateResult* best);

/// Lists the other caveats that a plan can settle: the hybrid option, a cheaper provider and unmeasured GPU use.
[[nodiscard]] std::vector<Finding> other_caveats(const Comparison& comparison, const Verdict& verdict,
                                                 const CandidateResult* best);

}  // namespace rackcast
