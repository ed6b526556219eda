#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hardware_db/calibration/curve_fit.hpp"

// Members are named as their keys in the file, which docs/calibration.md defines.
namespace rackcast {

struct Curve {
  std::string name;
  std::string unit;            ///< of sizes: "operations" or "bytes"
  std::optional<double> peak;  ///< the datasheet's rate
  CurveFit fit;

  bool operator==(const Curve&) const = default;
};

/// What a plan takes from a profile, in place of a value of the catalogue.
struct MeasuredValue {
  std::string kind, id, field;
  Fitted fitted;
  std::string source, as_of;

  bool operator==(const MeasuredValue&) const = default;
};

/// A workload that was timed but not fitted, beside three predictions of it.
struct HeldOut {
  std::string name;
  double measured_s = 0, datasheet_s = 0, catalog_s = 0, profile_s = 0;

  bool operator==(const HeldOut&) const = default;
};

struct Profile {
  std::optional<std::string> gpu;
  std::vector<std::string> sources;
  std::vector<MeasuredValue> values;
  std::vector<Curve> curves;
  std::vector<HeldOut> held_out;
  std::vector<std::string> flags;  ///< what looks wrong
  std::vector<std::string> notes;  ///< what was not measured or not used, and why

  bool operator==(const Profile&) const = default;
};

inline constexpr const char* kProfileFormat = "rackcast-profile/1";

[[nodiscard]] std::string to_json_text(const Profile& profile);
/// Throws InputError.
[[nodiscard]] Profile load_profile(const std::filesystem::path& file);

}  // namespace rackcast
