#pragma once

#include "simcore/estimating/estimate.hpp"
#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/result.hpp"

// Says which measured values a prediction rests on, and what they changed.
namespace rackcast {

/// Lists the values that apply among the assumptions, and warns of those that fit no hardware of the plan.
void note_profiles(const Plan& plan, const MeasuredCatalog& hardware, const MeasuredCatalog& recorded,
                   Comparison& result);

// One estimate with the profiles' values, which also says what it would be without them. They throw InputError.
[[nodiscard]] TrainingEstimate calibrated_training(const Fields& question, const Catalog& catalog,
                                                   const std::vector<std::filesystem::path>& profiles,
                                                   Simulator& simulator);
[[nodiscard]] InferenceEstimate calibrated_inference(const Fields& question, const Catalog& catalog,
                                                     const std::vector<std::filesystem::path>& profiles,
                                                     Simulator& simulator);

}  // namespace rackcast
