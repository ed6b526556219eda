#pragma once

#include "blas.hpp"

// These functions create the GPU benchmarks. Each throws Skip if its benchmark cannot run.
namespace probe {

[[nodiscard]] std::unique_ptr<Work> launch_work(int gpu);
[[nodiscard]] std::unique_ptr<Work> arithmetic_work(int gpu, const Format& format);
[[nodiscard]] std::unique_ptr<Work> matmul_work(int gpu, const Blas& blas, const Format& format, std::int64_t order);
/// Creates the benchmark for the forward pass of one transformer block with hidden size `width`.
[[nodiscard]] std::unique_ptr<Work> block_work(int gpu, const Blas& blas, const Format& format, std::int64_t width);

[[nodiscard]] std::unique_ptr<Work> copy_work(int gpu, std::size_t bytes);
[[nodiscard]] std::unique_ptr<Work> read_work(int gpu, std::size_t bytes);
[[nodiscard]] std::unique_ptr<Work> transfer_work(int gpu, bool to_gpu, std::size_t bytes);
[[nodiscard]] std::unique_ptr<Work> peer_work(int from, int to, std::size_t bytes);

/// NCCL communicators for some of this node's GPUs. The library is loaded at run time.
class Nccl {
 public:
  explicit Nccl(std::vector<int> gpus);

  [[nodiscard]] std::unique_ptr<Work> all_reduce_work(std::size_t bytes) const;
  [[nodiscard]] static std::string version();

 private:
  std::vector<int> gpus_;
  std::vector<std::shared_ptr<void>> communicators_;
};

}  // namespace probe
