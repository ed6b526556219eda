#pragma once

#include "simcore/estimating/case_table.hpp"

namespace rackcast {

// These run `parse_training_case` or `parse_inference_case`, and write the notes. They throw InputError.
[[nodiscard]] TrainingCase read_training_case(const Fields& fields, const Catalog& catalog);
[[nodiscard]] InferenceCase read_inference_case(const Fields& fields, const Catalog& catalog);

// These run `predict_training` or `predict_inference`, and write each summary and its notes. They throw InputError.
[[nodiscard]] std::vector<TrainingEstimate> estimate_training(const std::vector<Fields>& cases, const Catalog& catalog,
                                                              Simulator& simulator);
[[nodiscard]] std::vector<InferenceEstimate> estimate_inference(const std::vector<Fields>& cases,
                                                                const Catalog& catalog, Simulator& simulator);

// These run `predict_calibrated_training` or `predict_calibrated_inference`, and write the summary and the notes. They
// throw InputError.
[[nodiscard]] TrainingEstimate calibrated_training(const Fields& question, const Catalog& catalog,
                                                   const std::vector<std::filesystem::path>& profiles,
                                                   Simulator& simulator);
[[nodiscard]] InferenceEstimate calibrated_inference(const Fields& question, const Catalog& catalog,
                                                     const std::vector<std::filesystem::path>& profiles,
                                                     Simulator& simulator);

/// Runs `check_case_table`, and writes the warnings.
[[nodiscard]] CasesReport report_on(Subject subject, const FieldTable& table);

}  // namespace rackcast
