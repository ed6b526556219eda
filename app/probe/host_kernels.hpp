#pragma once

#include "device.hpp"

namespace probe {

/// Creates the CPU matrix multiplication benchmark. Each thread multiplies its own small matrices with vectors of at
/// most 256 bits. A tuned BLAS is faster, so the result is a lower bound that is comparable between nodes.
[[nodiscard]] std::unique_ptr<Work> host_matmul(bool fp64, int threads);

/// Creates the STREAM triad benchmark, a = b + 3c, on arrays much larger than the caches and of at most `most_bytes` in
/// total. Bytes are counted as in McCalpin's STREAM.
[[nodiscard]] std::unique_ptr<Work> host_triad(int threads, double most_bytes);

}  // namespace probe
