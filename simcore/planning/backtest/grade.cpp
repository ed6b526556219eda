#include "simcore/planning/backtest/grade.hpp"

#include <algorithm>
#include <cmath>

#include "simcore/planning/backtest/replay_codes.hpp"

namespace rackcast {
namespace {

constexpr double kCloseFactor = 1.25;
constexpr double kRoughFactor = 2;
constexpr double kLargestFactor = 10;  // a month in which one job was held for long would otherwise decide alone

double limited(double error) { return std::clamp(error, -std::log(kLargestFactor), std::log(kLargestFactor)); }

/// Returns the logarithm of the recorded wait over the replayed one, with `floor` added to both. Differences of a few
/// seconds do not matter, however short the waits are.
double log_error(const BacktestRow& row, double floor) {
  constexpr double kNegligibleSeconds = 5;
  if (std::abs(row.eligible_wait_s() - row.observed_eligible_wait_s()) < kNegligibleSeconds) return 0;
  return std::log(std::max(1.0, row.observed_eligible_wait_s() + floor) / std::max(1.0, row.eligible_wait_s() + floor));
}

/// The errors of the months or of the job sizes, each weighted by the time that its jobs waited.
class GroupErrors {
 public:
  /// A tenth of the overall mean is added to each wait. A group with next to none would otherwise be off without limit.
  GroupErrors(const std::vector<BacktestRow>& rows, const BacktestRow& overall) {
    for (const BacktestRow& row : rows) {
      const double weight = static_cast<double>(row.jobs) * (row.eligible_wait_s() + row.observed_eligible_wait_s());
      if (weight > 0)
        groups_.push_back(
            {limited(log_error(row, std::max(overall.eligible_wait_s(), overall.observed_eligible_wait_s()) / 10)),
             weight, &row});
      weights_ += weight;
    }
    std::ranges::stable_sort(groups_, {}, &Group::error);
  }

  [[nodiscard]] double typical_factor() const {
    double sum = 0;
    for (const Group& group : groups_) sum += std::abs(group.error) * group.weight / weights_;
    return std::exp(sum);
  }
  [[nodiscard]] double factor_at(double quantile) const {
    double below = 0;
    for (const Group& group : groups_) {
      below += group.weight;
      if (below >= quantile * weights_) return std::exp(group.error);
    }
    return 1;
  }
  /// Returns the group that adds most to the typical factor. There must be one.
  [[nodiscard]] const BacktestRow& worst() const {
    return *std::ranges::max(groups_, {}, [](const Group& group) { return std::abs(group.error) * group.weight; }).row;
  }

 private:
  struct Group {
    double error = 0, weight = 0;
    const BacktestRow* row = nullptr;
  };
  std::vector<Group> groups_;
  double weights_ = 0;
};

void report_cancelling(const GroupErrors& errors, const char* groups, Backtest& result) {
  const double factor = errors.typical_factor();
  if (factor <= kCloseFactor || factor <= 1.1 * result.error.overall) return;
  const BacktestRow& worst = errors.worst();
  result.findings.push_back({.code = code::replay::kErrorsCancel,
                             .arguments{{"groups", groups},
                                        {"factor", factor},
                                        {"name", worst.name},
                                        {"error", std::exp(-log_error(worst, 0)) - 1}}});
}

}  // namespace

void grade_backtest(Backtest& result) {
  const GroupErrors months(result.by_month, result.overall);
  const GroupErrors sizes(result.by_size, result.overall);
  const double bias = log_error(result.overall, 0);
  const WaitError& error =
      result.error = {std::exp(std::abs(bias)), months.typical_factor(), sizes.typical_factor(),
                      std::min({1.0, std::exp(limited(bias)), months.factor_at(0.1), sizes.factor_at(0.1)}),
                      std::max({1.0, std::exp(limited(bias)), months.factor_at(0.9), sizes.factor_at(0.9)})};
  report_cancelling(months, "month", result);
  report_cancelling(sizes, "size", result);
  const double factor = std::max({error.overall, error.by_month, error.by_size});
  if (factor <= kCloseFactor) {
    result.agreement = Agreement::kClose;
    result.findings.push_back({code::replay::kWaitsClose, Severity::kNote});
  } else if (factor <= kRoughFactor) {
    result.agreement = Agreement::kRough;
    result.findings.push_back({code::replay::kWaitsRough});
  } else {
    result.agreement = Agreement::kFar;
    const bool is_too_long =
        error.overall > kCloseFactor && result.overall.eligible_wait_s() > result.overall.observed_eligible_wait_s();
    result.findings.push_back({is_too_long ? code::replay::kWaitsFarTooLong : code::replay::kWaitsFarTooShort});
  }
  result.grade = key_of(result.agreement);
}

}  // namespace rackcast
