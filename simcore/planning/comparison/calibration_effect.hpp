#pragma once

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
/// The candidates' profile measures the GPU that the trace ran on, but the trace has no profile. Argument: gpu.
inline constexpr const char* kTraceNotCalibrated = "trace-not-calibrated";
}  // namespace code

/// Records in `result` the measured values that the plan uses, as `calibration` and as assumptions, with findings for
/// those that it does not use. `hardware` has the profiles of the candidates, and `recorded` those of the trace.
void record_calibration(const Plan& plan, const MeasuredCatalog& hardware, const MeasuredCatalog& recorded,
                        Comparison& result);

}  // namespace rackcast
