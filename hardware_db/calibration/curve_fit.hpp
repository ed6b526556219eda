#pragma once

#include <optional>
#include <vector>

namespace rackcast {

/// A fitted value and its 95% confidence interval. The interval is absent where there were too few measurements.
struct Fitted {
  double value = 0;
  std::optional<double> low, high;

  /// Applies `function`, which must be increasing, to the value and to both ends of its interval.
  template <typename Function>
  [[nodiscard]] Fitted mapped(Function function) const {
    const auto end = [&](const std::optional<double>& at) { return at ? std::optional(function(*at)) : std::nullopt; };
    return {function(value), end(low), end(high)};
  }
  [[nodiscard]] Fitted operator*(double factor) const {
    return mapped([factor](double number) { return number * factor; });
  }
  bool operator==(const Fitted&) const = default;
};

/// One timed run of a benchmark.
struct CurvePoint {
  double size = 0;  ///< the work done, in floating-point operations or bytes
  double seconds = 0;
  double residual = 0;   ///< measured time / fitted time - 1
  bool outlier = false;  ///< the fit gave this point no weight

  bool operator==(const CurvePoint&) const = default;
};

/// A latency-bandwidth model of a benchmark: time^knee = latency^knee + (size / rate)^knee.
struct CurveFit {
  Fitted rate;                      ///< the asymptotic rate, in operations or bytes per second
  std::optional<Fitted> latency_s;  ///< absent where the sizes are too few or too similar to determine it
  /// 1 where latency and transfer time add, about 2 where they overlap, and below 1 where medium sizes are slow.
  double knee = 1;
  std::vector<CurvePoint> points;  ///< sorted by size

  /// Returns the time that the model predicts for `size` operations or bytes.
  [[nodiscard]] double seconds(double size) const;
  /// Returns the median absolute residual, as a fraction.
  [[nodiscard]] double typical_error() const;
  /// Returns whether the largest size ran at over 80% of `rate`. If not, `rate` is an extrapolation.
  [[nodiscard]] bool reaches_rate() const;
  bool operator==(const CurveFit&) const = default;
};

/// Fits the model by robust regression on relative errors: first with Huber weights, then with Tukey weights, which
/// reject outliers. With fewer than eight points, the knee is 1 or 2. `points` must not be empty, and sizes and times
/// must be positive.
[[nodiscard]] CurveFit fit_curve(std::vector<CurvePoint> points);

/// Returns the median of repeated measurements of one quantity, with an interval where there are at least three.
/// `values` must be positive and not empty.
[[nodiscard]] Fitted fit_level(std::vector<double> values);

}  // namespace rackcast
