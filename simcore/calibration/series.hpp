#pragma once

#include "simcore/calibration/calibrate.hpp"

// The steps of `calibrate`.
namespace rackcast {

/// The readings of one test, from all files and GPUs, and their curve.
struct TestSeries {
  Reading first;
  std::string source, as_of;
  bool on_one_nvme = true;
  Curve curve;
  std::string caveat;  ///< why no value may be taken from it; empty where one may
};

struct Calibration {
  const CalibrationOptions& options;
  const Catalog& catalog;
  const Gpu* gpu = nullptr;
  std::vector<TestSeries> series;
  Profile profile;

  /// Null where there is none to take a value from.
  [[nodiscard]] const TestSeries* usable(std::string_view test, std::string_view variant) const;
  /// Replaces any earlier value of the same field.
  void take(const char* kind, const std::string& id, const char* field, const Fitted& value, const TestSeries& from);
  /// Flags a series whose rate is above `peak`, and returns whether it is.
  bool exceeds(TestSeries& checked, double peak, const std::string& whose);
};

/// The links inside a node, and then the fabric.
void take_network_values(Calibration& calibration);

/// "798 TFLOPS" or "3,042 GB/s"
[[nodiscard]] std::string rate_in_words(double rate, const std::string& unit);

}  // namespace rackcast
