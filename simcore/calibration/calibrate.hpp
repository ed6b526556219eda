#pragma once

#include "hardware_db/calibration/profile.hpp"
#include "simcore/calibration/readings.hpp"

namespace rackcast {

/// What the files cannot say of themselves.
struct CalibrationOptions {
  std::optional<std::string> gpu, fabric, tier;
  std::optional<int> nodes, nics_per_node;
  std::optional<double> tier_tb;  ///< of the storage that was measured, where that is more than one drive or server
};

/// Fits a curve to each test, and takes from the curves the values that predictions use. Whatever it leaves unused is
/// in the profile's flags or notes. Throws InputError for an option that names nothing in the catalogue.
[[nodiscard]] Profile calibrate(const std::vector<Readings>& files, const CalibrationOptions& options,
                                const Catalog& catalog);

/// Replaces an earlier profile, but nothing else. Throws InputError.
void save_profile(const Profile& profile, const std::filesystem::path& file);

}  // namespace rackcast
