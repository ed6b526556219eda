#include "host_kernels.hpp"

#include <algorithm>
#include <cmath>

#include <limits>
#include <random>

#include "host.hpp"

// The program picks the clone that suits the processor when it starts.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__)
#define PROBE_WIDEST_CODE __attribute__((target_clones("fma", "default")))
#else
#define PROBE_WIDEST_CODE
#endif

namespace probe {
namespace {

constexpr std::size_t kOrder = 144;

template <typename Real>
struct Lanes {
  using Vector __attribute__((vector_size(32), aligned(sizeof(Real)), may_alias)) = Real;
};

/// Multiplies two matrices in tiles of four rows by three vectors, so that the twelve sums stay in registers.
template <typename Real>
inline __attribute__((always_inline)) void multiply_as(const Real* a, const Real* b, Real* c) {
  using Vector = typename Lanes<Real>::Vector;
  constexpr std::size_t kLanes = sizeof(Vector) / sizeof(Real);
  for (std::size_t column = 0; column < kOrder; column += 3 * kLanes) {
    for (std::size_t row = 0; row < kOrder; row += 4) {
      Vector sums[12] = {};
      for (std::size_t k = 0; k < kOrder; ++k) {
#pragma GCC unroll 12
        for (std::size_t i = 0; i < 12; ++i) {
          sums[i] += a[(row + i / 3) * kOrder + k] *
                     *reinterpret_cast<const Vector*>(b + k * kOrder + column + i % 3 * kLanes);
        }
      }
#pragma GCC unroll 12
      for (std::size_t i = 0; i < 12; ++i) {
        *reinterpret_cast<Vector*>(c + (row + i / 3) * kOrder + column + i % 3 * kLanes) = sums[i];
      }
    }
  }
}

PROBE_WIDEST_CODE void multiply_doubles(const double* a, const double* b, double* c) { multiply_as(a, b, c); }
PROBE_WIDEST_CODE void multiply_floats(const float* a, const float* b, float* c) { multiply_as(a, b, c); }

PROBE_WIDEST_CODE void triad(const double* b, const double* c, double* __restrict a, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) a[i] = b[i] + 3 * c[i];
}

/// Two random inputs and an output for each thread, first touched by that thread.
template <typename Real>
class Arrays : public Work {
 protected:
  struct Set {
    std::vector<Real> left, right, out;
  };

  Arrays(int threads, std::size_t count) : sets_(static_cast<std::size_t>(threads)) {
    each([&](Set& set) {
      std::minstd_rand random(static_cast<unsigned>(&set - sets_.data() + 1));
      for (auto* input : {&set.left, &set.right}) {
        input->resize(count);
        for (Real& value : *input) value = static_cast<Real>(static_cast<double>(random()) * 0x1p-30 - 1);
      }
      set.out.assign(count, std::numeric_limits<Real>::quiet_NaN());
    });
  }
  double each(const std::function<void(Set&)>& body) {
    return in_threads(static_cast<int>(sets_.size()),
                      [&](int thread) { body(sets_[static_cast<std::size_t>(thread)]); });
  }
  [[nodiscard]] double values() const { return static_cast<double>(sets_.size() * sets_.front().out.size()); }
  static void expect(double found, double expected, double tolerance) {
    if (std::isnan(found) || std::abs(found - expected) > tolerance) throw std::runtime_error("the result is wrong");
  }

 private:
  std::vector<Set> sets_;
};

template <typename Real, void (*Multiply)(const Real*, const Real*, Real*)>
class HostMatmul : public Arrays<Real> {
 public:
  explicit HostMatmul(int threads) : Arrays<Real>(threads, kOrder * kOrder) {}

  [[nodiscard]] std::vector<Effort> efforts() const override {
    return {{2 * kOrder * this->values(), 3 * sizeof(Real) * this->values()}};
  }
  double run(int repeats) override {
    return this->each([&](auto& set) {
      for (int repeat = 0; repeat < repeats; ++repeat) Multiply(set.left.data(), set.right.data(), set.out.data());
    });
  }
  void verify() override {
    this->each([](const auto& set) {
      for (std::size_t at = 0; at < kOrder * kOrder; ++at) {
        double sum = 0;
        for (std::size_t k = 0; k < kOrder; ++k)
          sum += static_cast<double>(set.left[at / kOrder * kOrder + k]) * set.right[k * kOrder + at % kOrder];
        Arrays<Real>::expect(set.out[at], sum, 1000 * std::numeric_limits<Real>::epsilon());
      }
    });
  }
};

class HostTriad : public Arrays<double> {
 public:
  HostTriad(int threads, std::size_t count) : Arrays(threads, count) {}

  [[nodiscard]] std::vector<Effort> efforts() const override { return {{0, 3 * sizeof(double) * values()}}; }
  double run(int repeats) override {
    return each([&](Set& set) {
      for (int repeat = 0; repeat < repeats; ++repeat)
        triad(set.left.data(), set.right.data(), set.out.data(), set.out.size());
    });
  }
  void verify() override {
    each([](const Set& set) {
      for (std::size_t i = 0; i < set.out.size(); ++i) expect(set.out[i], set.left[i] + 3 * set.right[i], 1e-12);
    });
  }
};

}  // namespace

std::unique_ptr<Work> host_matmul(bool fp64, int threads) {
  if (fp64) return std::make_unique<HostMatmul<double, multiply_doubles>>(threads);
  return std::make_unique<HostMatmul<float, multiply_floats>>(threads);
}

std::unique_ptr<Work> host_triad(int threads, double most_bytes) {
  // The largest caches hold 12 MiB per core, and a few threads may have a whole socket's cache to themselves.
  const auto wanted = static_cast<double>(std::max(threads * (48 * kMiB), 3 * kGiB / 2));
  if (most_bytes < wanted / 3) throw Skip("too little memory is free for arrays larger than the caches");
  return std::make_unique<HostTriad>(
      threads, static_cast<std::size_t>(std::min(wanted, most_bytes) / threads / 3 / sizeof(double)));
}

}  // namespace probe
