#pragma once

#include "simcore/estimating/estimator.hpp"

namespace rackcast {

// These estimate one case with the profiles' measured values, and add a finding with the speed that the catalogue alone
// gives. They throw InputError.
[[nodiscard]] TrainingEstimate predict_calibrated_training(const Fields& question, const Catalog& catalog,
                                                           const std::vector<std::filesystem::path>& profiles,
                                                           Simulator& simulator);
[[nodiscard]] InferenceEstimate predict_calibrated_inference(const Fields& question, const Catalog& catalog,
                                                             const std::vector<std::filesystem::path>& profiles,
                                                             Simulator& simulator);

}  // namespace rackcast
