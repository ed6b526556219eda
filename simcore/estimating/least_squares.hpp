#pragma once

#include <functional>
#include <vector>

namespace rackcast {

/// Returns log(predicted / measured) for each measurement.
using LogErrors = std::function<std::vector<double>(const std::vector<double>& constants)>;

/// Returns the positive constants that minimise the weighted errors, by the Levenberg-Marquardt method. Errors above 5%
/// count linearly rather than squared, so that a few outliers do not distort the fit. Weak regularisation towards
/// `guesses` decides what the measurements leave open.
[[nodiscard]] std::vector<double> fit_constants(const LogErrors& errors, const std::vector<double>& weights,
                                                const std::vector<double>& guesses);

}  // namespace rackcast
