#pragma once

#include <array>

#include "simcore/procurement/grant.hpp"

namespace rackcast {

/// The operating costs in a recharge rate that are taxed. Staff is also in the rate, without tax.
inline constexpr std::array kTaxedOperatingCosts{CostKind::kEnergy, CostKind::kSpace, CostKind::kSupport,
                                                 CostKind::kLicences};

/// The price per GPU-hour that recovers a cluster's costs from its users, with the steps that lead to it. Amounts are
/// in the plan's currency and include tax. Cloud costs and overheads are left out.
struct RechargeRate {
  double years_in_service = 0;  ///< from the first GPUs in service to the end of the service life
  double operating_cost_per_year = 0;
  double depreciable_cost = 0;             ///< year 1's purchase, less its grant if the funder bars recharging it
  double depreciation_per_year = 0;        ///< straight-line, over the book life
  double gpu_hours_per_year = 0;           ///< the hours that jobs use, rather than those available
  double operating_rate = 0;               ///< per GPU-hour, without depreciation
  double full_rate = 0;                    ///< per GPU-hour
  double later_depreciation_per_year = 0;  ///< of the purchases after year 1, spread over `years_in_service`
};

/// Calculates the recharge rate for an average year of a service life of `years`. Returns nothing if the candidate runs
/// no jobs.
[[nodiscard]] std::optional<RechargeRate> recharge_rate(const CandidateResult& candidate, double years,
                                                        const FinanceSpec& finance, const Funder& funder,
                                                        const GrantSums& grant);

}  // namespace rackcast
