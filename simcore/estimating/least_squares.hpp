#pragma once

#include <functional>
#include <vector>

namespace rackcast {

/// The logarithm of predicted over measured, for each measurement.
using LogErrors = std::function<std::vector<double>(const std::vector<double>& constants)>;

/// Positive constants that make the weighted errors small, by Levenberg and Marquardt's method. Errors over 5% count
/// in proportion and not in their square, so that a few odd runs do not bend the rest. A weak pull towards `guesses`
/// settles what the measurements leave open.
[[nodiscard]] std::vector<double> fit_constants(const LogErrors& errors, const std::vector<double>& weights,
                                                const std::vector<double>& guesses);

}  // namespace rackcast
