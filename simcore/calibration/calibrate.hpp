#pragma once

#include "hardware_db/calibration/profile.hpp"
#include "simcore/calibration/readings.hpp"

namespace rackcast {

/// Describes the measured hardware, where the files themselves do not.
struct CalibrationOptions {
  std::optional<std::string> gpu, fabric, tier;
  std::optional<int> nodes, nics_per_node;
  std::optional<double> tier_tb;  ///< the measured capacity, if it spans more than one drive or server
};

/// Fits a curve to each test, and derives from the curves the values that predictions use. The profile's flags and
/// notes explain any measurement that is not used. Throws InputError for an option that names nothing in the catalogue.
[[nodiscard]] Profile calibrate(const std::vector<Readings>& files, const CalibrationOptions& options,
                                const Catalog& catalog);

/// Writes a profile. It may replace an earlier profile, but throws InputError rather than replace any other file.
void save_profile(const Profile& profile, const std::filesystem::path& file);

}  // namespace rackcast
