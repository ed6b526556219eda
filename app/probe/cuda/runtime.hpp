#pragma once

#include <cuda_runtime_api.h>

#include "../device.hpp"
#include "kernels.hpp"

namespace probe {

/// Checks a CUDA result. Throws Skip if this node or build cannot run the test, and std::runtime_error for other
/// errors.
void check(cudaError_t code);
[[nodiscard]] int attribute(int gpu, cudaDeviceAttr which);

/// An allocation on one GPU. All its bits start as 1, which is NaN in every format, so unwritten output is detected.
class Buffer {
 public:
  /// Makes `gpu` the current device and allocates on it. Throws Skip if that would leave too little memory free.
  Buffer(int gpu, std::size_t bytes);

  template <typename Value = char>
  [[nodiscard]] Value* data() const {
    return static_cast<Value*>(memory_.get());
  }

 private:
  std::unique_ptr<void, cudaError_t (*)(void*)> memory_{nullptr, cudaFree};
};

/// A counter in GPU memory that kernels add to.
class Tally {
 public:
  explicit Tally(int gpu);

  [[nodiscard]] kernel::Counter* data() const { return buffer_.data<kernel::Counter>(); }
  [[nodiscard]] kernel::Counter read() const;

 private:
  Buffer buffer_;
};

/// Copies values from a GPU to the host, converting them to double.
[[nodiscard]] std::vector<double> download(int gpu, Type type, const void* values, std::size_t count);
/// Throws unless the buffer holds the part of the test pattern that starts at `first_byte`.
void expect_pattern(int gpu, const void* buffer, std::size_t first_byte, std::size_t bytes, std::uint32_t seed);
/// Returns four times the L2 cache size. A benchmark that cycles through this many bytes always misses the cache.
[[nodiscard]] std::size_t beyond_cache(int gpu);

/// A benchmark that is timed with CUDA events on one GPU's default stream.
class GpuWork : public Work {
 public:
  explicit GpuWork(int gpu);

  double run(int repeats) override;

 protected:
  /// Launches one repetition without waiting for it.
  virtual void queue() = 0;
  [[nodiscard]] int gpu() const { return gpu_; }

 private:
  using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

  int gpu_;
  Event start_{nullptr, cudaEventDestroy}, end_{nullptr, cudaEventDestroy};
};

}  // namespace probe
