#pragma once

#include <optional>
#include <vector>

namespace rackcast {

/// A value with its 95% interval, where there were enough measurements to give one.
struct Fitted {
  double value = 0;
  std::optional<double> low, high;

  /// Through a function that rises.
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

struct CurvePoint {
  double size = 0;  ///< operations or bytes
  double seconds = 0;
  double residual = 0;  ///< measured over fitted time, less 1
  bool outlier = false;

  bool operator==(const CurvePoint&) const = default;
};

/// Time against size: a fixed latency, and the size over a rate.
struct CurveFit {
  Fitted rate;                      ///< a second
  std::optional<Fitted> latency_s;  ///< absent where the sizes are too few or too alike to tell
  double knee = 1;  ///< the two times add as this power: 2 where they overlap, below 1 where middling sizes do badly
  std::vector<CurvePoint> points;

  [[nodiscard]] double seconds(double size) const;
  /// The median of the residuals' sizes.
  [[nodiscard]] double typical_error() const;
  /// Whether the largest size took long enough to show the rate, which is otherwise an extrapolation.
  [[nodiscard]] bool reaches_rate() const;
  bool operator==(const CurveFit&) const = default;
};

/// Fits relative errors, first with Huber's weights and then with Tukey's, so that a wild point counts for nothing.
/// With fewer than eight points the knee is 1 or 2. Sizes and times must be positive, and there must be a point.
[[nodiscard]] CurveFit fit_curve(std::vector<CurvePoint> points);

/// The median of repeated positive measurements of one thing, of which there must be one.
[[nodiscard]] Fitted fit_level(std::vector<double> values);

}  // namespace rackcast
