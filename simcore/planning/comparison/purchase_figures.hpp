#pragma once

#include "simcore/planning/comparison/cost_model.hpp"

namespace rackcast {

/// Fills in the figures that follow from the hardware alone: bills, size, dates, embodied carbon and remaining value.
void describe_purchase(const CostModel& model, const Purchase& purchase, CandidateResult& result);

/// Returns the cash flow of buying a fleet, running it in `operations` and selling it, without any rented work.
[[nodiscard]] CashFlow owning_flow(const CostModel& model, const Purchase& purchase,
                                   const std::vector<Operation>& operations);

/// Fills in the depreciation and the book value of each year.
void write_off(const CostModel& model, const Fleet& fleet, CandidateResult& result);

/// Divides each year's costs, and the TCO, into purchases, running costs and cloud costs.
void split_costs(const Horizon& horizon, CandidateResult& result);

/// Measures how much of a priced candidate's cost rests on estimated prices, and warns if much of it rests on old ones.
void measure_estimated_shares(const CostModel& model, CandidateResult& result);

}  // namespace rackcast
