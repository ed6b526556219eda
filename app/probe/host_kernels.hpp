#pragma once

#include "device.hpp"

namespace probe {

/// Each thread multiplies its own small matrices, with vectors of 256 bits at most. A tuned library does better, so
/// this is a floor that compares like with like on any node.
[[nodiscard]] std::unique_ptr<Work> host_matmul(bool fp64, int threads);

/// a = b + 3c over arrays far larger than the caches, counted as in McCalpin's STREAM.
[[nodiscard]] std::unique_ptr<Work> host_triad(int threads, double most_bytes);

}  // namespace probe
