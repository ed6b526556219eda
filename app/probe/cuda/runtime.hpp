#pragma once

#include <cuda_runtime_api.h>

#include "../device.hpp"
#include "kernels.hpp"

namespace probe {

/// Throws Skip for what this node or this build cannot do, and another exception for a fault.
void check(cudaError_t code);
[[nodiscard]] int attribute(int gpu, cudaDeviceAttr which);

/// Plain memory on one GPU. It starts as all ones, which is NaN in every format, so an output left unwritten shows.
class Buffer {
 public:
  /// Makes `gpu` current. Throws Skip rather than take the last of the free memory.
  Buffer(int gpu, std::size_t bytes);

  template <typename Value = char>
  [[nodiscard]] Value* data() const {
    return static_cast<Value*>(memory_.get());
  }

 private:
  std::unique_ptr<void, cudaError_t (*)(void*)> memory_{nullptr, cudaFree};
};

/// A number on a GPU that kernels add to.
class Tally {
 public:
  explicit Tally(int gpu);

  [[nodiscard]] kernel::Counter* data() const { return buffer_.data<kernel::Counter>(); }
  [[nodiscard]] kernel::Counter read() const;

 private:
  Buffer buffer_;
};

[[nodiscard]] std::vector<double> download(int gpu, Type type, const void* values, std::size_t count);
/// Throws unless the buffer holds that part of the pattern.
void expect_pattern(int gpu, const void* buffer, std::size_t first_byte, std::size_t bytes, std::uint32_t seed);
/// Four times the L2 cache. Work that cycles through so much never finds its data there.
[[nodiscard]] std::size_t beyond_cache(int gpu);

/// Work that is timed between two events on one GPU's default stream.
class GpuWork : public Work {
 public:
  explicit GpuWork(int gpu);

  double run(int repeats) override;

 protected:
  /// Queues one repeat.
  virtual void queue() = 0;
  [[nodiscard]] int gpu() const { return gpu_; }

 private:
  using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

  int gpu_;
  Event start_{nullptr, cudaEventDestroy}, end_{nullptr, cudaEventDestroy};
};

}  // namespace probe
