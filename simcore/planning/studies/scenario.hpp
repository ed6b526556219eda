#pragma once

#include <array>

#include "simcore/planning/comparison/compare.hpp"

namespace rackcast {

enum class Input : std::uint8_t { kSpeedUps, kHardwarePrices, kCloudPrices, kGrowth, kTariff };
inline constexpr std::array kInputs{Input::kSpeedUps, Input::kHardwarePrices, Input::kCloudPrices, Input::kGrowth,
                                    Input::kTariff};

[[nodiscard]] double spread_in(const UncertaintySpec& spec, Input input);

/// One input moved by so many of its spreads: -1 is its P10, and 1 its P90.
struct Shift {
  Input input = Input::kSpeedUps;
  double spreads = 0;
};

/// A plan as it might turn out. Its arguments must outlive it.
class Scenarios {
 public:
  Scenarios(const Plan& plan, const Trace& trace, const Catalog& base);

  [[nodiscard]] double spread_of(Input input) const { return spread_in(plan_.uncertainty, input); }
  [[nodiscard]] static std::string name_of(Input input);
  /// "20% higher", or "25% a year"
  [[nodiscard]] std::string describe(const Shift& shift) const;

  [[nodiscard]] Comparison shifted(const Shift& shift, Simulator& simulator) const;
  /// With the jobs and every input drawn anew. Half of the variance of hardware prices is common to them all.
  [[nodiscard]] Comparison drawn(int draw, Simulator& simulator) const;

 private:
  /// `spreads` is asked once for each class or price.
  void move(Plan& plan, Input input, const std::function<double()>& spreads) const;
  [[nodiscard]] double factor(const Shift& shift) const;
  [[nodiscard]] double growth(double spreads) const;

  Plan plan_;
  const Trace& trace_;
  const Catalog& base_;
  double tariff_ = 0;
  std::vector<CatalogEntry> prices_;  // of hardware, but for the user's own
};

}  // namespace rackcast
