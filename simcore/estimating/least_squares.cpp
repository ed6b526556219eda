#include "simcore/estimating/least_squares.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cmath>

namespace rackcast {

std::vector<double> fit_constants(const LogErrors& errors, const std::vector<double>& weights,
                                  const std::vector<double>& guesses) {
  constexpr double kLinearAbove = 0.05;
  constexpr double kRegularisation = 0.04;
  constexpr double kDifferenceStep = 1e-5;
  constexpr int kMostRounds = 200;
  const Eigen::Index count = std::ssize(guesses);
  // The unknowns are the logarithms of the constants over their guesses.
  const auto constants_at = [&](const Eigen::VectorXd& x) {
    std::vector<double> constants = guesses;
    for (Eigen::Index i = 0; i < count; ++i) constants[static_cast<std::size_t>(i)] *= std::exp(x[i]);
    return constants;
  };
  const auto residuals_at = [&](const Eigen::VectorXd& x) {
    const std::vector<double> raw = errors(constants_at(x));
    Eigen::VectorXd residuals(std::ssize(raw) + count);
    for (std::size_t i = 0; i < raw.size(); ++i)
      residuals[static_cast<Eigen::Index>(i)] =
          weights[i] * raw[i] * std::sqrt(2 / (1 + std::hypot(1, raw[i] / kLinearAbove)));
    residuals.tail(count) = kRegularisation * x;
    return residuals;
  };

  Eigen::VectorXd x = Eigen::VectorXd::Zero(count);
  Eigen::VectorXd residuals = residuals_at(x);
  Eigen::MatrixXd jacobian(residuals.size(), count);
  double damping = 0.1;
  for (int round = 0; round < kMostRounds && damping < 1e6; ++round) {
    for (Eigen::Index i = 0; i < count; ++i)
      jacobian.col(i) =
          (residuals_at(x + kDifferenceStep * Eigen::VectorXd::Unit(count, i)) - residuals) / kDifferenceStep;
    const Eigen::MatrixXd curvature =
        jacobian.transpose() * jacobian + damping * Eigen::MatrixXd::Identity(count, count);
    const Eigen::VectorXd step = curvature.ldlt().solve(-jacobian.transpose() * residuals);
    const Eigen::VectorXd tried = residuals_at(x + step);
    const bool better = tried.squaredNorm() < residuals.squaredNorm();
    damping *= better ? 0.4 : 5;
    if (!better) continue;
    x += step;
    residuals = tried;
    if (step.norm() < kDifferenceStep) break;
  }
  return constants_at(x);
}

}  // namespace rackcast
