#pragma once

#include <string>
#include <vector>

#include "hardware_db/cluster/fleet.hpp"
#include "simcore/economics/cash_flow.hpp"

namespace rackcast {

/// A plan's financial settings. Rates and shares are fractions.
struct FinanceSpec {
  std::optional<double> discount_rate;
  double inflation = 0, tax_rate = 0;
  double residual_share = 0;  ///< the share of the hardware's price that is recovered at the end
  double lead_months = 0;     ///< the delivery time, from the order to the first job
  double licence_per_gpu_year = 0;
  std::optional<double> support_share, warranty_years;
  std::optional<double> staff_fte;
  std::optional<double> service_life_years;  ///< the age beyond which keeping hardware draws a warning
  double wait_cost_per_hour = 0;             ///< what one job waiting one hour is worth
  /// The share of the country's VAT that is reclaimed. It takes the place of `tax_rate`: see `tax_rate_of`.
  std::optional<double> vat_reclaimed;
  std::optional<double> lease_years, lease_rate;  ///< without a term, purchases are paid for when they are ordered
  std::optional<double> depreciation_years;
  double hardware_price_factor = 1;  ///< multiplies the price of all hardware that is bought

  bool operator==(const FinanceSpec&) const = default;
};

/// Returns a cluster's power with no job running: its nodes at idle, and its switches and storage at their rating.
[[nodiscard]] Watts idle_power(const Cluster& cluster, const Rules& rules);

/// Returns the power that one busy GPU adds to the idle power, including its share of the rest of the node.
[[nodiscard]] Watts power_per_busy_gpu(const NodeGroup& group, const Rules& rules);

/// Returns the power that one busy core of a CPU-only node adds to the idle power.
[[nodiscard]] Watts power_per_busy_core(const NodeGroup& group, const Rules& rules);

/// Returns the staff needed to operate that many GPUs, in full-time equivalents.
[[nodiscard]] double staff_for(int gpus, const FinanceSpec& finance, const Rules& rules);

/// A fleet's use of the room during one period. Times are in years from the start of year 1.
struct Operation {
  int year = 1;
  double start = 0, end = 0;
  const Cluster* cluster = nullptr;  ///< null while no node is in service
  Watts mean_power;                  ///< IT power, without the PUE
  int staffed_gpus = 0;              ///< the GPUs in service, or else those that are on order
};

/// Adds a fleet's purchases by category to `flow`, and returns the price of those that have a residual value. Year 1's
/// are the initial payment.
double pay_for_purchases(const std::vector<BillLine>& bill, const Horizon& horizon, CashFlow& flow);

/// Adds the running costs to `flow`: energy, space, support for hardware that is out of warranty, licences and staff.
void pay_for_running(const std::vector<Operation>& periods, const std::vector<Acquisition>& hardware, const Site& site,
                     const FinanceSpec& finance, const Rules& rules, CashFlow& flow);

/// An owned cluster in one year of the horizon.
struct OwnedYear {
  const Cluster* cluster = nullptr;
  std::vector<BillLine> bought;  ///< at the start of the year; for year 1, the initial purchase
  Watts mean_power;              ///< IT power while in service, without the PUE
};

/// Adds the purchases, the running costs and the residual value of a cluster that arrives in one delivery to `flow`.
void pay_for_owning(const std::vector<OwnedYear>& years, const Site& site, const FinanceSpec& finance,
                    const Rules& rules, const Horizon& horizon, CashFlow& flow);

/// Lists the finance defaults that were used because the plan omits them.
[[nodiscard]] std::vector<Assumption> finance_assumptions(const FinanceSpec& finance, const Rules& rules);

/// A cost as a linear function of utilisation.
struct CostLine {
  double fixed = 0;
  double at_full_use = 0;  ///< the cost in addition to `fixed` at 100% utilisation

  [[nodiscard]] double at(double busy_share) const { return fixed + at_full_use * busy_share; }
};

/// The break-even utilisation that stands for "never": an extra hour of work costs no more to rent than to run.
inline constexpr double kNoBreakEven = 100;

/// Returns the utilisation above which owning is cheaper. Above 1, renting is always cheaper; at 0, owning always is.
[[nodiscard]] double break_even(const CostLine& own, const CostLine& rent);

}  // namespace rackcast
