#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hardware_db/cluster/cluster.hpp"

namespace rackcast {

/// The machine room, as a plan describes it. Prices are in the plan's currency.
struct SiteSpec {
  std::optional<std::string> country;
  std::optional<std::string> cooling;
  std::optional<double> max_it_kw;
  std::optional<double> max_rack_kw;
  std::optional<double> pue;
  std::optional<double> electricity_per_kwh;
  std::optional<double> space_per_kw_month;
  std::optional<double> staff_per_year;
  bool own_room = false;  ///< the site buys its own cooling plant, and pays no colocation fee
  std::optional<int> max_racks, rack_units;
  std::optional<double> max_rack_kg;
  std::optional<double> grid_g_per_kwh;
  std::optional<double> internet_gbps;

  bool operator==(const SiteSpec&) const = default;
};

/// The machine room with all defaults resolved, and its prices in `currency`.
struct Site {
  const Country* country = nullptr;
  const Cooling* cooling = nullptr;
  std::string currency;
  std::optional<Watts> room_limit;
  Watts rack_limit;
  int rack_units = 42;
  double rack_kg = 0;
  bool own_room = false;
  std::optional<int> max_racks;
  bool limits_weight = false;  ///< the plan sets `rack_kg`, so exceeding it is a violation
  double grid_g_per_kwh = 0;
  BytesPerSecond internet;
  double pue = 1;
  Price electricity_per_kwh, space_per_kw_month, staff_per_year;
  std::vector<Assumption> assumptions;
};

/// Fills in what the plan omits from the catalogue, and lists each such default among the site's assumptions.
[[nodiscard]] Site resolve_site(const SiteSpec& spec, const std::string& currency, const Catalog& catalog);

}  // namespace rackcast
