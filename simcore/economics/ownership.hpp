#pragma once

#include <string>
#include <vector>

#include "hardware_db/cluster/bill_of_materials.hpp"
#include "simcore/economics/cash_flow.hpp"

namespace rackcast {

/// The terms of money, as a plan states them. Rates and shares are fractions.
struct FinanceSpec {
  std::optional<double> discount_rate;
  double inflation = 0, tax_rate = 0;
  double residual_share = 0;  ///< of the hardware's price, got back at the end
  double lead_months = 0;     ///< from the order to the first job
  double licence_per_gpu_year = 0;
  std::optional<double> support_share, warranty_years;
  std::optional<double> staff_fte;

  bool operator==(const FinanceSpec&) const = default;
};

/// What a cluster draws with no job on it: its nodes at idle, and its switches and storage in full.
[[nodiscard]] Watts idle_power(const Cluster& cluster, const Rules& rules);

/// What one busy GPU adds to that, with its share of its node.
[[nodiscard]] Watts power_per_busy_gpu(const NodeGroup& group, const Rules& rules);

/// The people that so many GPUs take, full-time.
[[nodiscard]] double staff_for(int gpus, const FinanceSpec& finance, const Rules& rules);

/// A cluster in one year.
struct OwnedYear {
  const Cluster* cluster = nullptr;
  std::vector<BillLine> bought;  ///< at its start; in year 1, the first purchase
  Watts mean_power;              ///< at the servers, while in service
};

/// Purchases by category, and then energy, space, support, licences, staff and what the hardware fetches at the end.
void pay_for_owning(const std::vector<OwnedYear>& years, const Site& site, const FinanceSpec& finance,
                    const Rules& rules, const Horizon& horizon, CashFlow& flow);

/// The defaults that that rests on.
[[nodiscard]] std::vector<Assumption> finance_assumptions(const FinanceSpec& finance, const Rules& rules);

/// A cost that grows in step with use.
struct CostLine {
  double fixed = 0;
  double at_full_use = 0;  ///< on top of `fixed`, with every GPU busy all the time

  [[nodiscard]] double at(double busy_share) const { return fixed + at_full_use * busy_share; }
};

/// Stands for "never", where an hour of renting costs less than the electricity of an hour of owning.
inline constexpr double kNoBreakEven = 100;

/// The busy share above which owning is the cheaper. Above 1, renting always wins; at 0, owning does.
[[nodiscard]] double break_even(const CostLine& own, const CostLine& rent);

}  // namespace rackcast
