#pragma once

#include "simcore/calibration/acceptance_checks.hpp"
#include "simcore/calibration/measured.hpp"
#include "simcore/reports/report.hpp"

namespace rackcast {

[[nodiscard]] std::vector<std::string> profile_summary(const Profile& profile);
/// The values that predictions take, the curves, and the held-out workload; whichever there are. Throws InputError.
[[nodiscard]] std::vector<TextTable> profile_tables(const Profile& profile, const Catalog& catalog);
[[nodiscard]] TextTable measured_table(const std::vector<ValueChange>& changes);
/// Failures first.
[[nodiscard]] TextTable acceptance_table(const Acceptance& acceptance);
/// A comparison's measured values, and its results with and without them. None for a plan that names no profile.
[[nodiscard]] std::vector<TextTable> before_and_after_tables(const Comparison& comparison);

}  // namespace rackcast
