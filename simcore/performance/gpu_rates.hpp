#pragma once

#include <cmath>

#include "hardware_db/catalog/catalog.hpp"
#include "hardware_db/support/units.hpp"

namespace rackcast {

/// The best 16-bit matrix product, in operations a second: as measured, or else a share of the datasheet's.
[[nodiscard]] inline double matmul_rate(const Gpu& gpu, const Rules& rules) {
  return 1e12 * (gpu.measured_tensor_tflops ? gpu.measured_tensor_tflops->value()
                                            : rules.matmul_share.value() * gpu.tensor_tflops.value());
}

/// What a narrower format promises over 16 bits. 1 where the GPU lacks it.
[[nodiscard]] inline double speed_up(const Gpu& gpu, const Fact& narrow_tflops) {
  return std::max(1.0, narrow_tflops.value() / gpu.tensor_tflops.value());
}

/// Of the datasheet's memory rate, which stream kernels reach.
inline constexpr double kStreamShare = 0.9;

/// On the datasheet's scale, which the models were fitted to.
[[nodiscard]] inline BytesPerSecond memory_rate(const Gpu& gpu) {
  return (gpu.measured_stream_gbs ? gpu.measured_stream_gbs->value() / kStreamShare : gpu.memory_gbs.value()) *
         kGigabytePerSecond;
}

/// Sixteen lanes carry 15.75 GB/s in the third generation, and twice as much in each later one.
[[nodiscard]] inline BytesPerSecond pcie_rate(const Gpu& gpu) {
  return 15.75 * std::exp2(gpu.pcie_gen.value() - 3) * kGigabytePerSecond;
}

/// Makers count memory in binary units.
[[nodiscard]] inline Bytes vram_of(const Gpu& gpu) { return gpu.vram_gb.value() * kGibibyte; }

/// Two things at once take a little longer than the slower: (a^4 + b^4)^(1/4).
[[nodiscard]] inline Seconds overlapped(Seconds a, Seconds b) {
  const auto fourth = [](Seconds time) { return time.value() * time.value() * time.value() * time.value(); };
  return Seconds(std::sqrt(std::sqrt(fourth(a) + fourth(b))));
}

/// The CUDA context and the libraries' buffers.
inline constexpr Bytes kRuntimeMemory = 1.5 * kGibibyte;

/// Of a weight in four bits, with its share of a block's scale.
inline constexpr double kFourBitBytes = 0.5625;

}  // namespace rackcast
