#include "simcore/reports/decision/cumulative_cost.hpp"

#include <algorithm>
#include <cmath>

namespace rackcast {
namespace {

/// Returns the first payment and each year's, without the resale.
std::vector<Money> payments_of(const OptionSummary& option, const Horizon& horizon) {
  std::vector<Money> payments(1);
  if (option.items != nullptr) {
    std::vector<CostItem> paid = *option.items;
    std::erase_if(paid, [](const CostItem& item) { return item.kind == CostKind::kResidualValue; });
    payments = yearly_totals(paid);
  } else {
    for (int year = 1; year <= horizon.count(); ++year)
      payments.push_back(option.option.cost * (horizon.length(year) / horizon.years));
  }
  payments.resize(static_cast<std::size_t>(horizon.count()) + 1);
  return payments;
}

double amount_at(const std::vector<CostPoint>& curve, double years) {
  const auto after = std::ranges::find_if(curve, [&](const CostPoint& point) { return point.years >= years; });
  if (after == curve.begin()) return after->amount;
  const CostPoint& before = *(after - 1);
  if (after == curve.end()) return before.amount;
  return std::lerp(before.amount, after->amount, (years - before.years) / (after->years - before.years));
}

}  // namespace

std::vector<CostPoint> cumulative_cost(const OptionSummary& option, const Comparison& comparison) {
  std::vector<CostPoint> curve;
  Money sum;
  for (const Money payment : payments_of(option, {comparison.years}))
    curve.push_back({std::min(static_cast<double>(curve.size()), comparison.years), (sum += payment).amount()});
  if (option.items != nullptr && find_cost(*option.items, CostKind::kResidualValue) != nullptr)
    curve.push_back({comparison.years, total(*option.items).amount()});
  return curve;
}

std::optional<Payback> find_payback(const OptionSummary& purchase, const std::vector<OptionSummary>& options,
                                    const Comparison& comparison) {
  const auto other = std::ranges::find_if(
      options, [](const OptionSummary& o) { return o.option.is_feasible && o.option.action != Advice::kBuy; });
  if (other == options.end() || purchase.option.action != Advice::kBuy || purchase.items == nullptr ||
      purchase.fleet == nullptr)
    return std::nullopt;
  double delivery = comparison.years;
  for (const FleetEntry& entry : purchase.fleet->fleet) {
    if (entry.gpus > 0 && !entry.owned) delivery = std::min(delivery, entry.in_service);
  }
  const Horizon horizon{comparison.years};
  const auto months =
      payback_months_after(delivery, payments_of(purchase, horizon), payments_of(*other, horizon), horizon);
  if (!months) return std::nullopt;
  return Payback{{*months / 12, amount_at(cumulative_cost(*other, comparison), *months / 12)},
                 std::max(1, static_cast<int>(std::ceil(*months))),
                 &*other};
}

}  // namespace rackcast
