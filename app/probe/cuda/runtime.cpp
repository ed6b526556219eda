#include "runtime.hpp"

namespace probe {

void check(cudaError_t code) {
  if (code == cudaSuccess) return;
  cudaGetLastError();  // so that the next test does not inherit it
  const std::string cause = cudaGetErrorString(code);
  switch (code) {
    case cudaErrorNoDevice: throw Skip("no CUDA GPU is visible");
    case cudaErrorStubLibrary:
    case cudaErrorInsufficientDriver:
      throw Skip("no NVIDIA driver, or one too old for CUDA " + std::to_string(CUDART_VERSION / 1000));
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      throw Skip("this build has no code for this GPU. Build it with a CUDA toolkit that knows it");
    case cudaErrorMemoryAllocation:
    case cudaErrorDevicesUnavailable: throw Skip(cause);
    default: throw std::runtime_error("CUDA: " + cause);
  }
}

int attribute(int gpu, cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, gpu));
  return value;
}

Buffer::Buffer(int gpu, std::size_t bytes) {
  constexpr std::size_t kLeftFree = 256 * kMiB;
  check(cudaSetDevice(gpu));
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  if (bytes + kLeftFree > free) throw Skip("too little GPU memory is free");
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  memory_.reset(memory);
  check(cudaMemset(memory, 0xFF, bytes));
}

Tally::Tally(int gpu) : buffer_(gpu, sizeof(kernel::Counter)) { check(cudaMemset(data(), 0, sizeof(kernel::Counter))); }

kernel::Counter Tally::read() const {
  check(cudaGetLastError());
  kernel::Counter value = 0;
  check(cudaMemcpy(&value, data(), sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

std::vector<double> download(int gpu, Type type, const void* values, std::size_t count) {
  const Buffer widened(gpu, count * sizeof(double));
  kernel::to_doubles(type, values, count, widened.data<double>());
  check(cudaGetLastError());
  std::vector<double> result(count);
  check(cudaMemcpy(result.data(), widened.data(), count * sizeof(double), cudaMemcpyDeviceToHost));
  return result;
}

void expect_pattern(int gpu, const void* buffer, std::size_t first_byte, std::size_t bytes, std::uint32_t seed) {
  const Tally wrong(gpu);
  kernel::count_mismatches(buffer, first_byte, bytes, seed, wrong.data());
  if (wrong.read() != 0) throw std::runtime_error("the copy differs from its source");
}

std::size_t beyond_cache(int gpu) { return 4 * static_cast<std::size_t>(attribute(gpu, cudaDevAttrL2CacheSize)); }

GpuWork::GpuWork(int gpu) : gpu_(gpu) {
  check(cudaSetDevice(gpu));
  for (Event* event : {&start_, &end_}) {
    cudaEvent_t created = nullptr;
    check(cudaEventCreate(&created));
    event->reset(created);
  }
}

double GpuWork::run(int repeats) {
  check(cudaSetDevice(gpu_));
  queue();  // keeps the GPU busy while the first timed repeat is queued
  check(cudaEventRecord(start_.get()));
  for (int repeat = 0; repeat < repeats; ++repeat) queue();
  check(cudaGetLastError());
  check(cudaEventRecord(end_.get()));
  check(cudaEventSynchronize(end_.get()));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start_.get(), end_.get()));
  return milliseconds / 1000.0;
}

}  // namespace probe
