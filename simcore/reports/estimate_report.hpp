#pragma once

#include "simcore/estimating/constant_fit.hpp"
#include "simcore/estimating/estimator.hpp"
#include "simcore/reports/report.hpp"

// Estimates and fits as tables of text, for the command line and the window alike.
namespace rackcast {

[[nodiscard]] std::vector<TextTable> estimate_tables(const TrainingEstimate& estimate);
[[nodiscard]] std::vector<TextTable> estimate_tables(const InferenceEstimate& estimate);

[[nodiscard]] std::vector<TextTable> refit_tables(const Refit& fit);
/// The rows that a fit could not use, and why.
[[nodiscard]] std::vector<std::string> refit_notes(const Refit& fit);

}  // namespace rackcast
