#pragma once

#include <cstddef>
#include <cstdint>

// Each function launches one kernel on the current GPU's default stream. Pointers must be to that GPU's memory, and
// aligned to 16 bytes.
namespace probe {

enum class Type { kFp64, kFp32, kFp16, kBf16, kFp8 };

constexpr std::size_t size_of(Type type) {
  if (type == Type::kFp64) return 8;
  if (type == Type::kFp32) return 4;
  return type == Type::kFp8 ? 1 : 2;
}

/// A batch of matrix multiplications, result = scale * transpose(left) * right. The matrices are column-major: left is
/// k x m, right is k x n and result is m x n. This is the only layout that cuBLASLt supports in every format.
struct Product {
  Type in, out;
  std::int64_t m, n, k, batch;
  double scale;
  const void* left;
  const void* right;
  void* result;
};

namespace kernel {

using Counter = unsigned long long;

/// Launches an empty kernel, for measuring launch latency.
void nothing();

/// Fills with roughly normal values of standard deviation 1. Zeros would draw less power, and so run too fast.
void fill_random(Type type, void* values, std::size_t count, std::uint32_t seed);
void to_doubles(Type type, const void* values, std::size_t count, double* out);
/// Recomputes `count` scattered elements in FP64, and writes each one's error relative to the magnitude of its terms.
void product_errors(const Product& product, int count, double* errors);

// The test pattern is pseudo-random, and depends only on the seed and the position. Sizes must be multiples of 16.
void fill_pattern(void* buffer, std::size_t bytes, std::uint32_t seed);
/// Counts where the buffer differs from the part of the pattern that starts at `first_byte`.
void count_mismatches(const void* buffer, std::size_t first_byte, std::size_t bytes, std::uint32_t seed,
                      Counter* count);
void copy(const void* from, void* to, std::size_t bytes);
/// Adds the buffer's 32-bit words to `sum`. With a null buffer, it sums the pattern without reading memory.
void add_words(const void* buffer, std::size_t bytes, std::uint32_t seed, Counter* sum);

// Test data for all-reduce. Each value is `factor` times a random byte, so sums are exact in any order.
void fill_multiples(float* values, std::size_t count, int factor);
void count_other_multiples(const float* values, std::size_t count, int factor, Counter* wrong);

inline constexpr int kChains = 8, kChainLength = 4096, kBlockThreads = 256;
inline constexpr float kChainFactor = -0.9995F;
/// Each thread applies x = x * kChainFactor + 1 to `kChains` of `values`, `kChainLength` times, and writes to `out`.
void multiply_add(Type type, const void* values, void* out, int blocks);

// The remaining kernels work on 16-bit values. Row widths must be multiples of 8.
void rms_norm(Type type, const void* in, void* out, std::size_t rows, int width);
void softmax(Type type, const void* in, void* out, std::size_t rows, int width);
void add(Type type, const void* left, const void* right, void* out, std::size_t count);
/// Computes SwiGLU: out = gate * sigmoid(gate) * up.
void gate(Type type, const void* gate, const void* up, void* out, std::size_t count);

}  // namespace kernel
}  // namespace probe
