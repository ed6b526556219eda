#pragma once

#include "simcore/calibration/calibrate.hpp"

// State and steps that the source files of `calibrate` share.
namespace rackcast {

/// The readings of one test, from all files and GPUs, and their curve.
struct TestSeries {
  Reading first;
  std::string source, as_of;
  bool on_one_nvme = true;
  Curve curve;
  std::string caveat;  ///< why the series cannot be used; empty if it can
};

/// A calibration in progress.
struct Calibration {
  const CalibrationOptions& options;
  const Catalog& catalog;
  const Gpu* gpu = nullptr;
  std::vector<TestSeries> series;
  Profile profile;

  /// Returns the usable series of that test and variant, or null if there is none.
  [[nodiscard]] const TestSeries* usable(std::string_view test, std::string_view variant) const;
  /// Adds a value to the profile, in place of any earlier value of the same field.
  void take(const char* kind, const std::string& id, const char* field, const Fitted& value, const TestSeries& from);
  /// Flags a series whose rate is above `peak`, and returns whether it is.
  bool exceeds(TestSeries& checked, double peak, const std::string& whose);
};

/// Derives the bandwidth and latency of the links inside a node, and then those of the fabric.
void take_network_values(Calibration& calibration);

/// Formats a rate per second as "798 TFLOPS", or as "3,042 GB/s" if `unit` is "bytes".
[[nodiscard]] std::string rate_in_words(double rate, const std::string& unit);

}  // namespace rackcast
