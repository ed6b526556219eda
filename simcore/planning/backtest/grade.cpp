#include "simcore/planning/backtest/grade.hpp"

#include <algorithm>
#include <cmath>

#include "simcore/planning/backtest/replay_codes.hpp"

namespace rackcast {
namespace {

constexpr double kCloseFactor = 1.25;
constexpr double kRoughFactor = 2;

/// Returns the logarithm of the recorded wait over the replayed one. Differences of a few seconds do not matter,
/// however short the waits are.
double log_error(const BacktestRow& row) {
  constexpr double kNegligibleSeconds = 5;
  if (std::abs(row.wait_s - row.observed_wait_s) < kNegligibleSeconds) return 0;
  return std::log(std::max(1.0, row.observed_wait_s) / std::max(1.0, row.wait_s));
}

double total_wait(const BacktestRow& row) { return static_cast<double>(row.jobs) * (row.wait_s + row.observed_wait_s); }

/// Returns the mean of `measure` over the rows, each weighted by the time that its jobs waited.
template <typename Measure>
double mean_by_wait(const std::vector<BacktestRow>& rows, Measure measure) {
  double sum = 0;
  double weights = 0;
  for (const BacktestRow& row : rows) {
    sum += total_wait(row) * measure(log_error(row));
    weights += total_wait(row);
  }
  return weights > 0 ? sum / weights : 0;
}

WaitError error_of(const Backtest& result) {
  constexpr double kP90OfNormal = 1.2816;
  const double bias = log_error(result.overall);
  const auto size = [](double error) { return std::abs(error); };
  const auto scatter = [bias](double error) { return (error - bias) * (error - bias); };
  const double spread =
      kP90OfNormal * std::sqrt(std::max(mean_by_wait(result.by_month, scatter), mean_by_wait(result.by_size, scatter)));
  return {std::exp(std::abs(bias)), std::exp(mean_by_wait(result.by_month, size)),
          std::exp(mean_by_wait(result.by_size, size)), std::exp(std::min(0.0, bias - spread)),
          std::exp(std::max(0.0, bias + spread))};
}

void report_cancelling(const std::vector<BacktestRow>& rows, const char* groups, double factor, Backtest& result) {
  if (factor <= kCloseFactor || factor <= 1.1 * result.error.overall) return;
  const BacktestRow& worst = *std::ranges::max_element(
      rows, {}, [](const BacktestRow& row) { return total_wait(row) * std::abs(log_error(row)); });
  result.findings.push_back(
      {.code = code::replay::kErrorsCancel,
       .arguments{
           {"groups", groups}, {"factor", factor}, {"name", worst.name}, {"error", std::exp(-log_error(worst)) - 1}}});
}

}  // namespace

void grade_backtest(Backtest& result) {
  const WaitError& error = result.error = error_of(result);
  report_cancelling(result.by_month, "month", error.by_month, result);
  report_cancelling(result.by_size, "size", error.by_size, result);
  const double factor = std::max({error.overall, error.by_month, error.by_size});
  if (factor <= kCloseFactor) {
    result.agreement = Agreement::kClose;
    result.findings.push_back({code::replay::kWaitsClose, Severity::kNote});
  } else if (factor <= kRoughFactor) {
    result.agreement = Agreement::kRough;
    result.findings.push_back({code::replay::kWaitsRough});
  } else {
    result.agreement = Agreement::kFar;
    const bool is_too_long = error.overall > kCloseFactor && result.overall.wait_s > result.overall.observed_wait_s;
    result.findings.push_back({is_too_long ? code::replay::kWaitsFarTooLong : code::replay::kWaitsFarTooShort});
  }
  result.grade = key_of(result.agreement);
}

}  // namespace rackcast
