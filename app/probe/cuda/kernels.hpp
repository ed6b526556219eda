#pragma once

#include <cstddef>
#include <cstdint>

// Each function queues one kernel on the current GPU's default stream. Pointers are that GPU's, aligned to 16 bytes.
namespace probe {

enum class Type { kFp64, kFp32, kFp16, kBf16, kFp8 };

constexpr std::size_t size_of(Type type) {
  if (type == Type::kFp64) return 8;
  if (type == Type::kFp32) return 4;
  return type == Type::kFp8 ? 1 : 2;
}

/// `batch` products out = scale * left' * right. Each of left's m and right's n columns holds k values in a row, and
/// each of out's n columns holds m. That is the one layout which cuBLASLt takes in every format.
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

void nothing();

/// Bell-shaped values of deviation 1. Zeros would draw less power, and so run faster.
void fill_random(Type type, void* values, std::size_t count, std::uint32_t seed);
void to_doubles(Type type, const void* values, std::size_t count, double* out);
/// Works `count` scattered elements out again in FP64, and writes each one's error over the size of its terms.
void product_errors(const Product& product, int count, double* errors);

// Bytes are a multiple of 16. The pattern is random, and a function of the seed and the place alone.
void fill_pattern(void* buffer, std::size_t bytes, std::uint32_t seed);
/// Of the pattern from `first_byte` on.
void count_mismatches(const void* buffer, std::size_t first_byte, std::size_t bytes, std::uint32_t seed,
                      Counter* count);
void copy(const void* from, void* to, std::size_t bytes);
/// Adds the 32-bit words to `sum`. With a null buffer it adds up the pattern, and reads no memory.
void add_words(const void* buffer, std::size_t bytes, std::uint32_t seed, Counter* sum);

// Whole numbers, which any order of adding gets exactly: each is `factor` times a random byte.
void fill_multiples(float* values, std::size_t count, int factor);
void count_other_multiples(const float* values, std::size_t count, int factor, Counter* wrong);

inline constexpr int kChains = 8, kChainLength = 4096, kBlockThreads = 256;
inline constexpr float kChainFactor = -0.9995F;
/// Each thread takes `kChains` of `values` through x = x * kChainFactor + 1, `kChainLength` times, into `out`.
void multiply_add(Type type, const void* values, void* out, int blocks);

// Rows of 16-bit values, whose width is a multiple of 8.
void rms_norm(Type type, const void* in, void* out, std::size_t rows, int width);
void softmax(Type type, const void* in, void* out, std::size_t rows, int width);
void add(Type type, const void* left, const void* right, void* out, std::size_t count);
/// out = gate * sigmoid(gate) * up
void gate(Type type, const void* gate, const void* up, void* out, std::size_t count);

}  // namespace kernel
}  // namespace probe
