#pragma once

#include "simcore/calibration/acceptance_checks.hpp"
#include "simcore/calibration/measured.hpp"
#include "simcore/reports/report.hpp"

namespace rackcast {

/// Returns sentences that say which values a profile gives, and how well it predicts the held-out workload.
[[nodiscard]] std::vector<std::string> profile_summary(const Profile& profile);
/// Tabulates a profile's values, held-out predictions and curves, and omits any table that is empty. Throws InputError.
[[nodiscard]] std::vector<TextTable> profile_tables(const Profile& profile, const Catalog& catalog);
/// Tabulates measured values beside the catalogue values that they replace.
[[nodiscard]] TextTable measured_table(const std::vector<ValueChange>& changes);
/// Tabulates the checks of an acceptance test, with failures first.
[[nodiscard]] TextTable acceptance_table(const Acceptance& acceptance);
/// Tabulates a comparison's measured values, and its results with and without them. Returns nothing if the plan names
/// no profile.
[[nodiscard]] std::vector<TextTable> before_and_after_tables(const Comparison& comparison);

}  // namespace rackcast
