#include "hardware_db/calibration/curve_fit.hpp"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <array>
#include <cmath>

namespace rackcast {
namespace {

constexpr double kToNormalDeviation = 1.4826;
constexpr double kLeastScale = 0.02;  // a floor on the noise scale, so that small residuals are never outliers
constexpr double kSoftestKnee = 0.4, kSharpestKnee = 6;
constexpr double kHuber = 1.345, kTukey = 4.685;  // each keeps 95% of the efficiency of least squares

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

/// Returns the critical value of Student's t for a two-sided 95% interval.
double student_t(double degrees) {
  constexpr std::array kFirst{12.706, 4.303, 3.182, 2.776};
  return degrees < 5 ? kFirst.at(static_cast<std::size_t>(std::max(degrees, 1.0)) - 1)
                     : 1.96 + 2.37 / degrees + 3.3 / (degrees * degrees);
}

Fitted with_log_margin(double value, double log_margin) {
  const double factor = std::exp(std::min(log_margin, 7.0));
  return {value, value / factor, value * factor};
}

/// A robust Gauss-Newton fit of `CurveFit`'s model. The unknowns are the logarithms of the latency, of the time per
/// unit of size, and of the knee.
class Regression {
 public:
  Regression(const std::vector<CurvePoint>& by_size, double knee, std::optional<Fitted> known_rate = {})
      : points_(by_size),
        known_rate_(known_rate),
        unknowns_(by_size.size() < 8 ? 2 : 3),
        jacobian_(std::ssize(by_size), 3),
        residuals_(std::ssize(by_size)) {
    std::vector<double> smallest;
    std::vector<double> largest;
    for (std::size_t i = 0; i < (by_size.size() < 5 ? 1 : 3); ++i) {
      smallest.push_back(by_size[i].seconds);
      largest.push_back(by_size[by_size.size() - 1 - i].seconds / by_size[by_size.size() - 1 - i].size);
    }
    x_ = {std::log(median_of(smallest)), std::log(median_of(largest)), std::log(knee)};
    if (known_rate) x_[1] = -std::log(known_rate->value);
    evaluate();
    iterate(false);
    iterate(true);
  }

  [[nodiscard]] double loss() const { return residuals_.cwiseAbs().sum(); }

  [[nodiscard]] CurveFit result() const {
    const double degrees = std::max(1.0, static_cast<double>((weights_.array() > 0).count()) - unknowns_);
    // Huber's estimate of an M-estimator's variance, from the weighted residuals and the slope of their function.
    const Eigen::ArrayXd u = (residuals_.array() / (kTukey * scale_)).square().min(1);
    const double slope = std::max(0.2, ((1 - u) * (1 - 5 * u)).sum() / (degrees + unknowns_));
    const double variance = weights_.cwiseProduct(residuals_).squaredNorm() / degrees / (slope * slope);
    const Eigen::Vector3d margins = student_t(degrees) * (variance * normal_matrix().inverse().diagonal()).cwiseSqrt();
    CurveFit fit{known_rate_.value_or(with_log_margin(std::exp(-x_[1]), margins[1])),
                 with_log_margin(std::exp(x_[0]), margins[0]), std::exp(x_[2]), points_};
    for (Eigen::Index i = 0; i < residuals_.size(); ++i)
      fit.points[static_cast<std::size_t>(i)].outlier = weights_[i] == 0;
    return fit;
  }

 private:
  void evaluate() {
    for (Eigen::Index i = 0; i < residuals_.size(); ++i) {
      const CurvePoint& point = points_[static_cast<std::size_t>(i)];
      const double knee = std::exp(x_[2]);
      const double growing = std::log(point.size) + x_[1];
      const double sum = std::exp(knee * x_[0]) + std::exp(knee * growing);
      const double fixed_share = std::exp(knee * x_[0]) / sum;
      const double predicted = std::log(sum) / knee;
      residuals_[i] = std::log(point.seconds) - predicted;
      jacobian_.row(i) << fixed_share, known_rate_ ? 0 : 1 - fixed_share,
          unknowns_ < 3 ? 0 : fixed_share * x_[0] + (1 - fixed_share) * growing - predicted;
    }
  }

  [[nodiscard]] Eigen::Matrix3d normal_matrix() const {
    return jacobian_.transpose() * weights_.asDiagonal() * jacobian_ + 1e-6 * Eigen::Matrix3d::Identity();
  }

  void iterate(bool rejecting) {
    for (int round = 0; round < 50; ++round) {
      const Eigen::ArrayXd sizes = residuals_.array().abs();
      // Corrects the noise scale for the degrees of freedom that the fit uses up.
      const double correction =
          std::sqrt(static_cast<double>(sizes.size()) / (static_cast<double>(sizes.size()) - unknowns_));
      if (!rejecting)
        scale_ = std::max(kLeastScale, correction * kToNormalDeviation * median_of({sizes.begin(), sizes.end()}));
      if (rejecting) {
        weights_ = (1 - (sizes / (kTukey * scale_)).square().min(1)).square();
      } else {
        weights_ = (kHuber * scale_ / sizes.max(1e-12)).min(1);
      }
      const Eigen::Vector3d step =
          normal_matrix().inverse() * jacobian_.transpose() * weights_.cwiseProduct(residuals_);
      x_ += step / std::max(1.0, 2 * step.norm());
      x_[2] = std::clamp(x_[2], std::log(kSoftestKnee), std::log(kSharpestKnee));
      evaluate();
      if (step.norm() < 1e-9) return;
    }
  }

  const std::vector<CurvePoint>& points_;
  std::optional<Fitted> known_rate_;
  double unknowns_;
  double scale_ = kLeastScale;
  Eigen::Vector3d x_;
  Eigen::MatrixX3d jacobian_;
  Eigen::VectorXd residuals_, weights_;
};

/// Returns the rate from only those sizes that are too large for latency to matter, if there are at least four. Real
/// curves have steps where a library switches algorithm, which would bias a rate fitted to all sizes.
std::optional<Fitted> plateau_rate(const CurveFit& fit) {
  const double latency = fit.latency_s.value_or(Fitted{}).value;
  const double knee = std::max(1.0, fit.knee);
  std::vector<double> rates;
  for (const CurvePoint& point : fit.points) {
    if (point.size / fit.rate.value > 80 * latency && point.seconds > 2 * latency)
      rates.push_back(point.size / std::pow(std::pow(point.seconds, knee) - std::pow(latency, knee), 1 / knee));
  }
  return rates.size() < 4 ? std::nullopt : std::optional(fit_level(rates));
}

}  // namespace

double CurveFit::seconds(double size) const {
  const double latency = latency_s.value_or(Fitted{}).value;
  return std::pow(std::pow(latency, knee) + std::pow(size / rate.value, knee), 1 / knee);
}

double CurveFit::typical_error() const {
  std::vector<double> sizes(points.size());
  std::ranges::transform(points, sizes.begin(), [](const CurvePoint& point) { return std::abs(point.residual); });
  return median_of(sizes);
}

bool CurveFit::reaches_rate() const { return points.back().size / seconds(points.back().size) > 0.8 * rate.value; }

Fitted fit_level(std::vector<double> values) {
  const double middle = median_of(values);
  if (values.size() < 3) return {middle};
  for (double& value : values) value = std::abs(std::log(value / middle));
  constexpr double kMedianOverMeanError = 1.2533;
  const auto count = static_cast<double>(values.size());
  // The median deviation of a few values is too small, by about this factor (Croux and Rousseeuw, 1992).
  const double deviation = count / (count - 0.8) * kToNormalDeviation * median_of(values);
  return with_log_margin(middle, student_t(count - 1) * kMedianOverMeanError * deviation / std::sqrt(count));
}

CurveFit fit_curve(std::vector<CurvePoint> points) {
  std::ranges::stable_sort(points, {}, &CurvePoint::size);
  CurveFit fit;
  if (points.size() >= 3 && points.back().size >= 8 * points.front().size) {
    const Regression additive(points, 1);
    const Regression overlapping(points, 2);
    fit = (overlapping.loss() < additive.loss() ? overlapping : additive).result();
    if (const auto rate = plateau_rate(fit)) fit = Regression(points, fit.knee, rate).result();
  }
  // If even the smallest size runs at the full rate, a fitted latency would be only noise.
  if (!fit.latency_s || fit.seconds(points.front().size) < 1.01 * points.front().size / fit.rate.value) {
    std::vector<double> rates;
    for (const CurvePoint& point : points) {
      if (fit.latency_s || 2 * point.size > points.back().size) rates.push_back(point.size / point.seconds);
    }
    fit = {fit_level(rates), std::nullopt, 1, points};
  }
  for (CurvePoint& point : fit.points) point.residual = point.seconds / fit.seconds(point.size) - 1;
  return fit;
}

}  // namespace rackcast
