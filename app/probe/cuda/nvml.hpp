#pragma once

#include "library.hpp"

namespace probe {

/// The driver's sensors. It only reads, and GPUs go by their PCI address. Everything throws Skip.
class Nvml {
 public:
  Nvml();

  [[nodiscard]] std::string driver_version() const;
  /// Adds the limits, the idle readings and whether it is busy. Call it before any work reaches the GPU.
  void describe(GpuInfo& gpu) const;
  [[nodiscard]] Sensors sense(const std::string& bus) const;

 private:
  [[nodiscard]] void* handle_of(const std::string& bus) const;
  template <typename... Selectors>
  [[nodiscard]] std::optional<double> read(const char* function, double unit, void* gpu, Selectors... selectors) const;

  Library library_{"libnvidia-ml.so.1"};
};

}  // namespace probe
