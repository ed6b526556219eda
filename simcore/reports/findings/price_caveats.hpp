#pragma once

#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/result.hpp"

// The caveats that concern the market in which renting and APIs are priced.
namespace rackcast {

namespace code {
/// A contract price within reach would make renting cheaper than buying. No arguments.
inline constexpr const char* kCloudListPrice = "cloud-list-price";
/// Data residency leaves at most half of the providers. No arguments.
inline constexpr const char* kResidencyLimitsProviders = "residency-limits-providers";
/// The verdict is to pay per token, at a price and a volume that may both change. No arguments.
inline constexpr const char* kApiPriceAndVolume = "api-price-and-volume";
}  // namespace code

/// Lists those caveats, each with its sentence and its money at stake.
[[nodiscard]] std::vector<Finding> price_caveats(const Comparison& comparison, const Plan& plan);

}  // namespace rackcast
