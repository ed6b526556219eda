#pragma once

#include <functional>

#include "simcore/planning/what_if/what_if.hpp"

namespace rackcast {

/// The verdict at one value of an input.
struct Probe {
  Flip flip;
  /// Tells apart values that have the same verdict but may have another between them, such as a candidate that is too
  /// small and one that is too dear.
  int regime = 0;
};

[[nodiscard]] inline Probe probe_of(double value, const Verdict& verdict) {
  return {{value, verdict.action, verdict.candidate}};
}

/// Returns `value` if it lies strictly between the other two.
[[nodiscard]] inline std::optional<double> only_between(double value, double one, double other) {
  return std::min(one, other) < value && value < std::max(one, other) ? std::optional(value) : std::nullopt;
}

[[nodiscard]] inline bool has_same_verdict(const Flip& one, const Flip& other) {
  return one.action == other.action && one.candidate == other.candidate;
}

/// Looks for the nearest value at which the verdict differs, by bisection between stops.
struct FlipSearch {
  std::function<Probe(double value)> probe;
  /// Returns a value between two others, or nothing if they are too close to tell apart.
  std::function<std::optional<double>(double, double)> between;

  /// `stops` lead away from `start`.
  [[nodiscard]] std::optional<Flip> from(const Probe& start, const std::vector<double>& stops) const;
};

}  // namespace rackcast
