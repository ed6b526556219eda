#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hardware_db/calibration/curve_fit.hpp"

// A calibration profile holds what was measured on real hardware. Members are named after their keys in the profile's
// JSON file, which docs/calibration.md defines.
namespace rackcast {

/// One benchmark's measurements over a range of sizes, and the model fitted to them.
struct Curve {
  std::string name;
  std::string unit;            ///< the unit of the sizes: "operations" or "bytes"
  std::optional<double> peak;  ///< the datasheet rate, in that unit per second
  CurveFit fit;

  bool operator==(const Curve&) const = default;
};

/// A measured value that replaces a catalogue value in plans that use the profile.
struct MeasuredValue {
  std::string kind, id, field;  ///< the value to replace; `kind` is "gpu", "fabric" or "tier"
  Fitted fitted;
  std::string source, as_of;

  bool operator==(const MeasuredValue&) const = default;
};

/// A validation workload that was timed but left out of the fit, with its time as predicted from the datasheet, from
/// the catalogue and from this profile.
struct HeldOut {
  std::string name;
  double measured_s = 0, datasheet_s = 0, catalog_s = 0, profile_s = 0;

  bool operator==(const HeldOut&) const = default;
};

struct Profile {
  std::optional<std::string> gpu;  ///< the catalogue id of the measured GPU
  std::vector<std::string> sources;
  std::vector<MeasuredValue> values;
  std::vector<Curve> curves;
  std::vector<HeldOut> held_out;
  std::vector<std::string> flags;  ///< warnings about measurements that look wrong
  std::vector<std::string> notes;  ///< what was not measured or not used, and why

  bool operator==(const Profile&) const = default;
};

inline constexpr const char* kProfileFormat = "rackcast-profile/1";

/// Serialises a profile, with fitted values rounded to six significant digits.
[[nodiscard]] std::string to_json_text(const Profile& profile);
/// Reads a profile from its JSON file. Throws InputError if the file is unreadable or invalid.
[[nodiscard]] Profile load_profile(const std::filesystem::path& file);

}  // namespace rackcast
