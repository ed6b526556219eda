#pragma once

#include "simcore/planning/comparison/cost_model.hpp"

namespace rackcast {

/// Fills in the figures that follow from the hardware alone: bills, size, dates, embodied carbon and remaining value.
void describe_purchase(const CostModel& model, const Purchase& purchase, CandidateResult& result);

/// Measures how much of a priced candidate's cost rests on estimated prices, and warns if much of it rests on old ones.
void measure_estimated_shares(const CostModel& model, CandidateResult& result);

}  // namespace rackcast
