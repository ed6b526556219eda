#pragma once

#include "simcore/estimating/case_table.hpp"
#include "simcore/estimating/constant_fit.hpp"
#include "simcore/reports/report.hpp"

// Tabulates estimates and fits, for both the command line and the window.
namespace rackcast {

// These tabulate an estimate's layout, its breakdown of time, and its breakdown of memory, in that order.
[[nodiscard]] std::vector<TextTable> estimate_tables(const TrainingEstimate& estimate);
[[nodiscard]] std::vector<TextTable> estimate_tables(const InferenceEstimate& estimate);

/// Tabulates a fit's errors, its job classes and its constants.
[[nodiscard]] std::vector<TextTable> refit_tables(const Refit& fit);
/// Returns sentences that say which measurements a fit used, and why it skipped the others.
[[nodiscard]] std::vector<std::string> refit_notes(const Refit& fit);

}  // namespace rackcast
