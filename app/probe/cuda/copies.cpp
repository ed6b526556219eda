#include <algorithm>
#include <cstring>

#include "../host.hpp"
#include "works.hpp"

namespace probe {
namespace {

constexpr std::uint32_t kSeed = 3;

/// The base of the bandwidth benchmarks, which cycle through pieces of buffers that are larger than the cache.
class Pieces : public GpuWork {
 public:
  Pieces(int gpu, std::size_t bytes)
      : GpuWork(gpu), bytes_(bytes), pool_((beyond_cache(gpu) + bytes - 1) / bytes * bytes) {}

  [[nodiscard]] std::vector<Effort> efforts() const override { return {{0, static_cast<double>(bytes_)}}; }

 protected:
  std::size_t next() { return at_ = (at_ + bytes_) % pool_; }

  std::size_t bytes_, pool_, at_ = 0;
};

class Copy : public Pieces {
 public:
  Copy(int gpu, std::size_t bytes) : Pieces(gpu, bytes), from_(gpu, pool_), to_(gpu, pool_) {
    kernel::fill_pattern(from_.data(), pool_, kSeed);
  }

  /// Counts both the bytes read and the bytes written, as datasheets do.
  [[nodiscard]] std::vector<Effort> efforts() const override { return {{0, static_cast<double>(2 * bytes_)}}; }
  void verify() override { expect_pattern(gpu(), to_.data() + at_, at_, bytes_, kSeed); }

 private:
  void queue() override {
    const std::size_t at = next();
    kernel::copy(from_.data() + at, to_.data() + at, bytes_);
  }

  Buffer from_, to_;
};

class Read : public GpuWork {
 public:
  Read(int gpu, std::size_t bytes)
      : GpuWork(gpu), bytes_(std::max(bytes, beyond_cache(gpu))), buffer_(gpu, bytes_), sum_(gpu) {
    kernel::fill_pattern(buffer_.data(), bytes_, kSeed);
  }

  [[nodiscard]] std::vector<Effort> efforts() const override { return {{0, static_cast<double>(bytes_)}}; }
  void verify() override {
    const Tally once(gpu());
    kernel::add_words(nullptr, bytes_, kSeed, once.data());
    if (sum_.read() != passes_ * once.read()) throw std::runtime_error("what was read is not what was written");
  }

 private:
  void queue() override {
    kernel::add_words(buffer_.data(), bytes_, kSeed, sum_.data());
    ++passes_;
  }

  std::size_t bytes_;
  Buffer buffer_;
  Tally sum_;
  kernel::Counter passes_ = 0;
};

class Transfer : public Pieces {
 public:
  Transfer(int gpu, bool to_gpu, std::size_t bytes) : Pieces(gpu, bytes), to_gpu_(to_gpu), device_(gpu, pool_) {
    if (static_cast<double>(pool_) > free_host_memory() / 2) throw Skip("too little host memory is free");
    void* pinned = nullptr;
    check(cudaMallocHost(&pinned, pool_));
    host_.reset(pinned);
    kernel::fill_pattern(device_.data(), pool_, kSeed);
    if (to_gpu) {
      check(cudaMemcpy(pinned, device_.data(), pool_, cudaMemcpyDeviceToHost));
      check(cudaMemset(device_.data(), 0, pool_));
    } else {
      std::memset(pinned, 0, pool_);
    }
  }

  void verify() override {
    if (!to_gpu_) check(cudaMemcpy(device_.data() + at_, host() + at_, bytes_, cudaMemcpyHostToDevice));
    expect_pattern(gpu(), device_.data() + at_, at_, bytes_, kSeed);
  }

 private:
  [[nodiscard]] char* host() const { return static_cast<char*>(host_.get()); }
  void queue() override {
    const std::size_t at = next();
    check(to_gpu_ ? cudaMemcpyAsync(device_.data() + at, host() + at, bytes_, cudaMemcpyHostToDevice)
                  : cudaMemcpyAsync(host() + at, device_.data() + at, bytes_, cudaMemcpyDeviceToHost));
  }

  bool to_gpu_;
  Buffer device_;
  std::unique_ptr<void, cudaError_t (*)(void*)> host_{nullptr, cudaFreeHost};
};

class Peer : public Pieces {
 public:
  Peer(int from, int to, std::size_t bytes) : Pieces(from, bytes), peer_(to), to_(to, pool_), from_(from, pool_) {
    kernel::fill_pattern(from_.data(), pool_, kSeed);
    check(cudaSetDevice(to));
    check(cudaDeviceSynchronize());
  }

  void verify() override { expect_pattern(peer_, to_.data() + at_, at_, bytes_, kSeed); }

 private:
  void queue() override {
    const std::size_t at = next();
    check(cudaMemcpyPeerAsync(to_.data() + at, peer_, from_.data() + at, gpu(), bytes_));
  }

  int peer_;
  Buffer to_, from_;
};

void open_path(int from, int to) {
  int direct = 0;
  check(cudaDeviceCanAccessPeer(&direct, from, to));
  if (direct == 0) throw Skip("these GPUs have no peer-to-peer access");
  check(cudaSetDevice(from));
  const cudaError_t code = cudaDeviceEnablePeerAccess(to, 0);
  if (code == cudaErrorPeerAccessAlreadyEnabled || code == cudaErrorTooManyPeers) cudaGetLastError();
  if (code == cudaErrorTooManyPeers) throw Skip("this GPU can reach no more peers directly");
  if (code != cudaErrorPeerAccessAlreadyEnabled) check(code);
}

}  // namespace

std::unique_ptr<Work> copy_work(int gpu, std::size_t bytes) { return std::make_unique<Copy>(gpu, bytes); }

std::unique_ptr<Work> read_work(int gpu, std::size_t bytes) { return std::make_unique<Read>(gpu, bytes); }

std::unique_ptr<Work> transfer_work(int gpu, bool to_gpu, std::size_t bytes) {
  return std::make_unique<Transfer>(gpu, to_gpu, bytes);
}

std::unique_ptr<Work> peer_work(int from, int to, std::size_t bytes) {
  if (from != to) {
    open_path(from, to);
    open_path(to, from);
  }
  return std::make_unique<Peer>(from, to, bytes);
}

}  // namespace probe
