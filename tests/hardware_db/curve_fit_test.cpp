#include "hardware_db/calibration/curve_fit.hpp"

#include <cmath>

#include "tests/support/helpers.hpp"
#include "workloads/synthesis/random.hpp"

namespace rackcast::test {
namespace {

constexpr double kRate = 25e9, kLatency = 20e-6;

/// Sizes double from 1 KiB, and each time is off by 3% in the mean square.
std::vector<CurvePoint> noisy(std::uint64_t seed, int sizes, double knee = 1) {
  Random random(seed);
  std::vector<CurvePoint> points;
  for (int step = 0; step < sizes; ++step) {
    const double size = std::ldexp(1024, step);
    const double exact = std::pow(std::pow(kLatency, knee) + std::pow(size / kRate, knee), 1 / knee);
    points.push_back({size, exact * std::exp(0.03 * random.normal())});
  }
  return points;
}

bool covers(const Fitted& fitted, double truth) { return must(fitted.low) <= truth && truth <= must(fitted.high); }

}  // namespace

TEST_CASE("three exact points give their latency and rate back") {
  const CurveFit fit = fit_curve({{1e9, 0.101}, {1e3, 0.0010001}, {1e7, 0.002}});
  CHECK(fit.rate.value == Approx(1e10).epsilon(1e-4));
  CHECK(must(fit.latency_s).value == Approx(0.001).epsilon(1e-4));
  CHECK(fit.typical_error() < 1e-4);
}

TEST_CASE("the fit recovers known parameters from noisy data, inside intervals that mean what they say") {
  const double knee = GENERATE(0.7, 1.0, 2.0);
  const int sizes = GENERATE(16, 24);
  int rates_covered = 0;
  int latencies_covered = 0;
  constexpr int kTrials = 200;
  for (std::uint64_t seed = 1; seed <= kTrials; ++seed) {
    const CurveFit fit = fit_curve(noisy(seed, sizes, knee));
    REQUIRE(fit.rate.value == Approx(kRate).epsilon(0.12));
    REQUIRE(must(fit.latency_s).value == Approx(kLatency).epsilon(0.08));
    rates_covered += covers(fit.rate, kRate) ? 1 : 0;
    latencies_covered += covers(must(fit.latency_s), kLatency) ? 1 : 0;
  }
  CAPTURE(knee, sizes);
  CHECK(rates_covered >= 0.88 * kTrials);
  CHECK(latencies_covered >= 0.88 * kTrials);
}

TEST_CASE("wild points are marked, and do not move the fit") {
  for (std::uint64_t seed = 1; seed <= 50; ++seed) {
    std::vector<CurvePoint> points = noisy(seed, 22);
    points[0].seconds *= 10;
    points[11].seconds *= 3;
    points[21].seconds *= 4;
    const CurveFit fit = fit_curve(points);
    REQUIRE(fit.rate.value == Approx(kRate).epsilon(0.06));
    REQUIRE(must(fit.latency_s).value == Approx(kLatency).epsilon(0.08));
    REQUIRE((fit.points[0].outlier && fit.points[11].outlier && fit.points[21].outlier));
    REQUIRE(fit.points[21].residual == Approx(3).epsilon(0.2));
  }
}

TEST_CASE("sizes that cannot tell latency from rate do not pretend to") {
  const CurveFit one = fit_curve({{8e9, 2}});
  CHECK(one.rate == Fitted{4e9});
  CHECK_FALSE(one.latency_s);
  CHECK_FALSE(fit_curve(noisy(1, 6)).reaches_rate());  // all latency
  CHECK_FALSE(fit_curve({{1e9, 0.1}, {4e9, 0.4}, {16e9, 1.6}}).latency_s);
}

}  // namespace rackcast::test
