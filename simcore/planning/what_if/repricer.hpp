#pragma once

#include "simcore/planning/what_if/price_shift.hpp"

namespace rackcast {

/// Works out the results of variants of a plan from the plan's own result, without a replay. The constructor's
/// arguments must outlive it.
class Repricer {
 public:
  Repricer(const Comparison& comparison, const Plan& compared, const Catalog& base);

  /// Returns whether the result is that of the plan's candidates, and `changed` differs only in prices and limits.
  [[nodiscard]] bool can_follow(const Plan& changed) const;
  /// Returns the result of `changed`, with findings but no sentences.
  [[nodiscard]] Comparison result_of(const Plan& changed);
  /// Returns only the verdict, which takes much less time.
  [[nodiscard]] Verdict verdict_of(const Plan& changed);

 private:
  /// What one fleet buys under the plan that was last asked for.
  struct Hardware {
    Candidate candidate;
    std::vector<CostItem> planned;  // the costs that do not depend on a replay, under the compared plan
    Purchase purchase;
    std::vector<CostItem> change;  // of those costs
  };

  /// Prices the hardware again, unless it costs what it did under the plan before.
  void buy(const CostModel& model);
  /// Changes the costs and limits of the options in `result`, which starts as a copy of `before`, and judges them.
  void decide(const PriceShift& shift, const Comparison& before, Comparison& result);
  void keep_estate(const PriceShift& shift, const Comparison& before, Comparison& result) const;
  /// Changes the figures that the verdict does not read.
  void describe(const PriceShift& shift, Comparison& result) const;
  template <typename Action>
  void with_shift(const Plan& changed, Action action) const;

  const Comparison& comparison_;
  const Plan& compared_;
  std::shared_ptr<const Catalog> catalog_;
  Site site_;
  std::optional<Comparison> outline_;                   // the comparison, without what the verdict does not read
  std::vector<Hardware> hardware_;                      // of the candidates, and then of the baseline
  std::pair<double, std::optional<double>> bought_at_;  // the price factor, and the room's limit if it sets a price
};

}  // namespace rackcast
