#pragma once

#include "simcore/calibration/acceptance_checks.hpp"

namespace rackcast {

/// Writes the summary, and each line's subject, check, required value, found value and finding.
void narrate(Acceptance& acceptance);

/// Returns the label of a check for a person to read. It may differ from `AcceptanceLine::check`, which scripts match
/// and which therefore never changes.
[[nodiscard]] std::string check_label(const Finding& check);

}  // namespace rackcast
