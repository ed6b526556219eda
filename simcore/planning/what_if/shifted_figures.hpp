#pragma once

#include "simcore/planning/what_if/price_shift.hpp"

// The figures that follow from the costs of the options. In each function, `before` is the result before the change,
// and the other result already has its new costs.
namespace rackcast {

/// Reprices the ways to provide each service, and the option of paying per token. `result` must be ranked.
void shift_service_choices(const PriceShift& shift, const Comparison& before, Comparison& result);

/// Updates what does not belong to one fleet: cloud prices, the hybrid, assumptions and findings. `site` is the one of
/// the plan that was compared. `result` must have its verdict.
void shift_plan_figures(const PriceShift& shift, const Site& site, const Comparison& before, Comparison& result);

/// Updates a fleet's bills, depreciation and estimated shares, and the warnings about them and about its peak power.
void shift_purchase_figures(const CostModel& model, const Candidate& candidate, const Purchase& purchase,
                            CandidateResult& fleet);

/// Updates a fleet's cloud costs, payback period and break-even points. `compared` holds `before`.
void shift_rent_figures(const PriceShift& shift, const Comparison& compared, const CandidateResult& before,
                        CandidateResult& fleet);

}  // namespace rackcast
