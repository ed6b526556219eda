#pragma once

#include "simcore/estimating/case_table.hpp"

namespace rackcast {

// These write the text of each finding, the summary and the notes.
void narrate(TrainingEstimate& estimate);
void narrate(InferenceEstimate& estimate);

/// Writes the text of each finding, and the warnings.
void narrate(CasesReport& report);

/// Returns the notes of an estimate that has these findings.
[[nodiscard]] std::vector<std::string> estimate_notes(std::vector<Finding> findings);

}  // namespace rackcast
