#pragma once

#include <set>

#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/result.hpp"

// Works out which of a calibration profile's measured values a prediction uses.
namespace rackcast {

namespace code {
/// Passes on a warning from the reader of a calibration profile. Argument: message.
inline constexpr const char* kProfileFileWarning = "profile-warning";
/// A profile measures hardware that no candidate has. Argument: ids.
inline constexpr const char* kProfileUnusedByCandidates = "profile-unused-by-candidates";
/// A profile of the recorded cluster measures hardware that the trace did not run on. Argument: ids.
inline constexpr const char* kProfileUnusedByTrace = "profile-unused-by-trace";
/// A profile measures hardware that an estimate does not use. Argument: ids.
inline constexpr const char* kProfileUnusedByEstimate = "profile-unused-by-estimate";
/// The candidates' profile measures the GPU that the trace ran on, but the trace has no profile. Argument: gpu.
inline constexpr const char* kTraceNotCalibrated = "trace-not-calibrated";
}  // namespace code

/// Returns the measured values that concern the catalogue entries in `ids`. Adds the profiles' own warnings to
/// `findings`, once each. If values are left over, also adds a warning with `unused_code`. All get `path`.
[[nodiscard]] std::vector<ValueChange> measured_values_for(const std::set<std::string>& ids,
                                                           const MeasuredCatalog& measured, const char* unused_code,
                                                           const std::string& path, std::vector<Finding>& findings);

/// Records in `result` the measured values that the plan uses, as `calibration` and as assumptions, with findings for
/// those that it does not use. `hardware` has the profiles of the candidates, and `recorded` those of the trace.
void record_calibration(const Plan& plan, const MeasuredCatalog& hardware, const MeasuredCatalog& recorded,
                        Comparison& result);

}  // namespace rackcast
