#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "kernels.hpp"

namespace probe::kernel {
namespace {

constexpr int kWarp = 32;
constexpr int kWordsEach = 16;  // 16-byte words summed per thread

unsigned blocks_for(std::size_t threads) {
  return static_cast<unsigned>((threads + kBlockThreads - 1) / kBlockThreads);
}

__device__ std::size_t thread_index() { return static_cast<std::size_t>(blockIdx.x) * kBlockThreads + threadIdx.x; }

__device__ std::uint64_t scramble(std::uint64_t place, std::uint32_t seed) {
  std::uint64_t bits = (place + (static_cast<std::uint64_t>(seed) << 40) + 1) * 0x9E3779B97F4A7C15ULL;
  for (int round = 0; round < 2; ++round) bits = (bits ^ (bits >> 31)) * 0xD1342543DE82EF95ULL;
  return bits ^ (bits >> 31);
}

__device__ uint4 pattern_at(std::size_t place, std::uint32_t seed) {
  const std::uint64_t low = scramble(2 * place, seed), high = scramble(2 * place + 1, seed);
  return make_uint4(static_cast<unsigned>(low), static_cast<unsigned>(low >> 32), static_cast<unsigned>(high),
                    static_cast<unsigned>(high >> 32));
}

__device__ double load(Type type, const void* values, std::size_t at) {
  switch (type) {
    case Type::kFp64: return static_cast<const double*>(values)[at];
    case Type::kFp32: return static_cast<const float*>(values)[at];
    case Type::kFp16: return __half2float(static_cast<const __half*>(values)[at]);
    case Type::kBf16: return __bfloat162float(static_cast<const __nv_bfloat16*>(values)[at]);
    default: return static_cast<float>(static_cast<const __nv_fp8_e4m3*>(values)[at]);
  }
}

template <typename Value, typename Combine>
__device__ Value across_warp(Value value, Combine combine) {
  for (int lanes = kWarp / 2; lanes > 0; lanes /= 2) value = combine(value, __shfl_xor_sync(~0U, value, lanes));
  return value;
}

template <typename Value>
__device__ Value warp_sum(Value value) {
  return across_warp(value, [](Value a, Value b) { return a + b; });
}

__global__ void do_nothing() {}

__global__ void do_fill_random(Type type, void* values, std::size_t count, std::uint32_t seed) {
  const std::size_t at = thread_index();
  if (at >= count) return;
  const std::uint64_t bits = scramble(at, seed);
  float sum = 0;  // the sum of four uniform numbers, which has a variance of 1/3
  for (int draw = 0; draw < 4; ++draw) sum += static_cast<float>(bits >> (16 * draw) & 0xFFFF) / 65535.0F;
  const float value = (sum - 2) * 1.7320508F;
  switch (type) {
    case Type::kFp64: static_cast<double*>(values)[at] = value * 1.000000012345678; break;  // fills the low bits too
    case Type::kFp32: static_cast<float*>(values)[at] = value; break;
    case Type::kFp16: static_cast<__half*>(values)[at] = __float2half(value); break;
    case Type::kBf16: static_cast<__nv_bfloat16*>(values)[at] = __float2bfloat16(value); break;
    default: static_cast<__nv_fp8_e4m3*>(values)[at] = __nv_fp8_e4m3(value);
  }
}

__global__ void do_to_doubles(Type type, const void* values, std::size_t count, double* out) {
  if (thread_index() < count) out[thread_index()] = load(type, values, thread_index());
}

/// Checks one element per warp. The first warp checks the last element of the result.
__global__ void do_product_errors(Product p, double* errors) {
  const std::size_t elements = p.m * p.n * p.batch;
  const std::size_t at = blockIdx.x == 0 ? elements - 1 : scramble(blockIdx.x, 99) % elements;
  const std::size_t left = (at / (p.m * p.n) * p.m + at % p.m) * p.k, right = at / p.m * p.k;
  double sum = 0, squares = 0;
  for (std::int64_t i = threadIdx.x; i < p.k; i += kWarp) {
    const double term = p.scale * load(p.in, p.left, left + i) * load(p.in, p.right, right + i);
    sum += term;
    squares += term * term;
  }
  sum = warp_sum(sum);
  squares = warp_sum(squares);
  if (threadIdx.x == 0) errors[blockIdx.x] = fabs(load(p.out, p.result, at) - sum) / (sqrt(squares) + fabs(sum));
}

__global__ void do_fill_pattern(uint4* buffer, std::size_t count, std::uint32_t seed) {
  if (thread_index() < count) buffer[thread_index()] = pattern_at(thread_index(), seed);
}

__global__ void do_count_mismatches(const uint4* buffer, std::size_t first, std::size_t count, std::uint32_t seed,
                                    Counter* wrong) {
  if (thread_index() >= count) return;
  const uint4 found = buffer[thread_index()], due = pattern_at(first + thread_index(), seed);
  if (found.x != due.x || found.y != due.y || found.z != due.z || found.w != due.w) atomicAdd(wrong, 1ULL);
}

__global__ void do_copy(const uint4* __restrict__ from, uint4* __restrict__ to, std::size_t count) {
  if (thread_index() < count) to[thread_index()] = from[thread_index()];
}

template <bool kFromMemory>
__global__ void do_add_words(const uint4* __restrict__ buffer, std::size_t count, std::uint32_t seed, Counter* total) {
  const std::size_t first = static_cast<std::size_t>(blockIdx.x) * kBlockThreads * kWordsEach + threadIdx.x;
  unsigned sum = 0;
#pragma unroll
  for (int i = 0; i < kWordsEach; ++i) {
    const std::size_t at = first + i * kBlockThreads;
    const uint4 words = at >= count ? make_uint4(0, 0, 0, 0) : kFromMemory ? buffer[at] : pattern_at(at, seed);
    sum += words.x + words.y + words.z + words.w;
  }
  sum = warp_sum(sum);
  if (threadIdx.x % kWarp == 0) atomicAdd(total, static_cast<Counter>(sum));
}

__device__ float multiple_at(std::size_t place, int factor) {
  return static_cast<float>(factor * static_cast<int>(scramble(place, 7) & 0xFF));
}

__global__ void do_fill_multiples(float* values, std::size_t count, int factor) {
  if (thread_index() < count) values[thread_index()] = multiple_at(thread_index(), factor);
}

__global__ void do_count_other_multiples(const float* values, std::size_t count, int factor, Counter* wrong) {
  if (thread_index() < count && values[thread_index()] != multiple_at(thread_index(), factor)) atomicAdd(wrong, 1ULL);
}

template <typename Real>
__global__ void do_multiply_add(const Real* values, Real* out, Real factor) {
  Real chains[kChains];
#pragma unroll
  for (int i = 0; i < kChains; ++i) chains[i] = values[thread_index() * kChains + i];
#pragma unroll 64
  for (int step = 0; step < kChainLength; ++step) {
#pragma unroll
    for (int i = 0; i < kChains; ++i) chains[i] = fma(chains[i], factor, Real{1});
  }
#pragma unroll
  for (int i = 0; i < kChains; ++i) out[thread_index() * kChains + i] = chains[i];
}

/// Moved in one access of 16 bytes.
template <typename Half>
struct alignas(16) Eight {
  Half values[8];
};

template <typename Half, typename Function>
__device__ Eight<Half> each_of_eight(Function function) {
  Eight<Half> result;
#pragma unroll
  for (int i = 0; i < 8; ++i) result.values[i] = static_cast<Half>(function(i));
  return result;
}

/// Normalises one row per warp: sums a term of each value, and then scales by that sum. The second pass hits the cache.
/// The scores are of order 1, so softmax need not subtract the maximum.
template <typename Half, bool kSoftmax>
__global__ void do_rows(const void* in, void* out, std::size_t rows, int width) {
  const std::size_t row = thread_index() / kWarp;
  if (row >= rows) return;
  const auto* from = static_cast<const Eight<Half>*>(in) + row * (width / 8);
  auto* to = static_cast<Eight<Half>*>(out) + row * (width / 8);
  float sum = 0;
#pragma unroll 4
  for (int at = threadIdx.x % kWarp; at < width / 8; at += kWarp) {
    const Eight<Half> eight = from[at];
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      const auto value = static_cast<float>(eight.values[i]);
      sum += kSoftmax ? __expf(value) : value * value;
    }
  }
  sum = warp_sum(sum);
  const float scale = kSoftmax ? 1 / sum : rsqrtf(sum / static_cast<float>(width));
#pragma unroll 4
  for (int at = threadIdx.x % kWarp; at < width / 8; at += kWarp) {
    const Eight<Half> eight = from[at];
    to[at] = each_of_eight<Half>([&](int i) {
      const auto value = static_cast<float>(eight.values[i]);
      return scale * (kSoftmax ? __expf(value) : value);
    });
  }
}

template <typename Half, bool kGate>
__global__ void do_pairs(const void* left, const void* right, void* out, std::size_t count) {
  if (thread_index() >= count / 8) return;
  const Eight<Half> lefts = static_cast<const Eight<Half>*>(left)[thread_index()];
  const Eight<Half> rights = static_cast<const Eight<Half>*>(right)[thread_index()];
  static_cast<Eight<Half>*>(out)[thread_index()] = each_of_eight<Half>([&](int i) {
    const auto a = static_cast<float>(lefts.values[i]), b = static_cast<float>(rights.values[i]);
    return kGate ? __fdividef(a * b, 1 + __expf(-a)) : a + b;
  });
}

template <bool kSoftmax>
void rows_of(Type type, const void* in, void* out, std::size_t rows, int width) {
  const auto run = type == Type::kBf16 ? do_rows<__nv_bfloat16, kSoftmax> : do_rows<__half, kSoftmax>;
  run<<<blocks_for(rows * kWarp), kBlockThreads>>>(in, out, rows, width);
}

template <bool kGate>
void pairs_of(Type type, const void* left, const void* right, void* out, std::size_t count) {
  const auto run = type == Type::kBf16 ? do_pairs<__nv_bfloat16, kGate> : do_pairs<__half, kGate>;
  run<<<blocks_for(count / 8), kBlockThreads>>>(left, right, out, count);
}

}  // namespace

void nothing() { do_nothing<<<1, 1>>>(); }

void fill_random(Type type, void* values, std::size_t count, std::uint32_t seed) {
  do_fill_random<<<blocks_for(count), kBlockThreads>>>(type, values, count, seed);
}

void to_doubles(Type type, const void* values, std::size_t count, double* out) {
  do_to_doubles<<<blocks_for(count), kBlockThreads>>>(type, values, count, out);
}

void product_errors(const Product& product, int count, double* errors) {
  do_product_errors<<<count, kWarp>>>(product, errors);
}

void fill_pattern(void* buffer, std::size_t bytes, std::uint32_t seed) {
  do_fill_pattern<<<blocks_for(bytes / 16), kBlockThreads>>>(static_cast<uint4*>(buffer), bytes / 16, seed);
}

void count_mismatches(const void* buffer, std::size_t first_byte, std::size_t bytes, std::uint32_t seed,
                      Counter* count) {
  do_count_mismatches<<<blocks_for(bytes / 16), kBlockThreads>>>(static_cast<const uint4*>(buffer), first_byte / 16,
                                                                 bytes / 16, seed, count);
}

void copy(const void* from, void* to, std::size_t bytes) {
  do_copy<<<blocks_for(bytes / 16), kBlockThreads>>>(static_cast<const uint4*>(from), static_cast<uint4*>(to),
                                                     bytes / 16);
}

void add_words(const void* buffer, std::size_t bytes, std::uint32_t seed, Counter* sum) {
  const auto run = buffer != nullptr ? do_add_words<true> : do_add_words<false>;
  run<<<blocks_for((bytes / 16 + kWordsEach - 1) / kWordsEach), kBlockThreads>>>(static_cast<const uint4*>(buffer),
                                                                                 bytes / 16, seed, sum);
}

void fill_multiples(float* values, std::size_t count, int factor) {
  do_fill_multiples<<<blocks_for(count), kBlockThreads>>>(values, count, factor);
}

void count_other_multiples(const float* values, std::size_t count, int factor, Counter* wrong) {
  do_count_other_multiples<<<blocks_for(count), kBlockThreads>>>(values, count, factor, wrong);
}

void multiply_add(Type type, const void* values, void* out, int blocks) {
  if (type == Type::kFp64) {
    do_multiply_add<double>
        <<<blocks, kBlockThreads>>>(static_cast<const double*>(values), static_cast<double*>(out), kChainFactor);
  } else {
    do_multiply_add<float>
        <<<blocks, kBlockThreads>>>(static_cast<const float*>(values), static_cast<float*>(out), kChainFactor);
  }
}

void rms_norm(Type type, const void* in, void* out, std::size_t rows, int width) {
  rows_of<false>(type, in, out, rows, width);
}

void softmax(Type type, const void* in, void* out, std::size_t rows, int width) {
  rows_of<true>(type, in, out, rows, width);
}

void add(Type type, const void* left, const void* right, void* out, std::size_t count) {
  pairs_of<false>(type, left, right, out, count);
}

void gate(Type type, const void* gate, const void* up, void* out, std::size_t count) {
  pairs_of<true>(type, gate, up, out, count);
}

}  // namespace probe::kernel
