#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <utility>
#include <vector>

namespace rackcast {

/// A seeded random number generator. The C++ standard specifies the engine but not the distributions, so those are
/// implemented here: a seed must give the same trace with every standard library.
class Random {
 public:
  /// Different streams of one seed give independent sequences.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : engine_(seed + 0x9e3779b97f4a7c15U * stream) {}

  /// Returns a uniform number in [0, 1).
  double uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }
  /// Returns a uniform integer in [0, count).
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(uniform() * static_cast<double>(count)); }
  /// Returns a standard normal number, using the Box-Muller transform.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace rackcast
