#pragma once

#include <string>
#include <vector>

#include "hardware_db/bill_of_materials.hpp"

namespace rackcast {

struct CostItem {
  std::string name;
  Money amount;
};

[[nodiscard]] Money total(const std::vector<CostItem>& items);

/// What a cluster draws with no job on it: its nodes at idle, and its switches and storage in full.
[[nodiscard]] Watts idle_power(const Cluster& cluster, const Rules& rules);

/// What one busy GPU adds to that, with its share of its node.
[[nodiscard]] Watts power_per_busy_gpu(const NodeGroup& group, const Rules& rules);

/// The price of drawing this much at the servers for so long, cooling included.
[[nodiscard]] Money energy_cost(Watts mean_power, double years, const Site& site);

/// Purchases by category, then energy, space, support and staff over `years`, undiscounted. Appends the defaults that
/// it used to `assumptions`.
[[nodiscard]] std::vector<CostItem> ownership_costs(const Cluster& cluster, const std::vector<BillLine>& bill,
                                                    Watts mean_power, double years, const Site& site,
                                                    const Rules& rules, std::vector<Assumption>& assumptions);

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
