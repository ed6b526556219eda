#pragma once

#include "simcore/estimating/estimator.hpp"

namespace rackcast {

[[nodiscard]] TrainingCase read_training_case(const Fields& fields, const Catalog& catalog);
[[nodiscard]] InferenceCase read_inference_case(const Fields& fields, const Catalog& catalog);

[[nodiscard]] std::vector<TrainingEstimate> estimate_training(const std::vector<Fields>& cases, const Catalog& catalog,
                                                              Simulator& simulator);
[[nodiscard]] std::vector<InferenceEstimate> estimate_inference(const std::vector<Fields>& cases,
                                                                const Catalog& catalog, Simulator& simulator);

[[nodiscard]] TrainingEstimate calibrated_training(const Fields& question, const Catalog& catalog,
                                                   const std::vector<std::filesystem::path>& profiles,
                                                   Simulator& simulator);
[[nodiscard]] InferenceEstimate calibrated_inference(const Fields& question, const Catalog& catalog,
                                                     const std::vector<std::filesystem::path>& profiles,
                                                     Simulator& simulator);

[[nodiscard]] CasesReport report_on(Subject subject, const FieldTable& table);

}  // namespace rackcast
