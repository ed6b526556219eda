#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hardware_db/cluster.hpp"

namespace rackcast {

/// The room, as a plan describes it. Prices are in the plan's currency.
struct SiteSpec {
  std::optional<std::string> country;
  std::optional<std::string> cooling;
  std::optional<double> max_it_kw;
  std::optional<double> max_rack_kw;
  std::optional<double> pue;
  std::optional<double> electricity_per_kwh;
  std::optional<double> space_per_kw_month;
  std::optional<double> staff_per_year;

  bool operator==(const SiteSpec&) const = default;
};

/// The room with every blank filled in, and its prices in `currency`.
struct Site {
  const Country* country = nullptr;
  const Cooling* cooling = nullptr;
  std::string currency;
  std::optional<Watts> room_limit;
  Watts rack_limit;
  double pue = 1;
  Price electricity_per_kwh, space_per_kw_month, staff_per_year;
  std::vector<Assumption> assumptions;
};

[[nodiscard]] Site resolve_site(const SiteSpec& spec, const std::string& currency, const Catalog& catalog);

/// Racks needed when each holds 42 units and the site's power limit. A node above that limit gets a rack to itself.
[[nodiscard]] int count_racks(const Cluster& cluster, const Site& site);

/// One sentence for each limit of the room that the cluster breaks.
[[nodiscard]] std::vector<std::string> broken_limits(const Cluster& cluster, const Site& site);

}  // namespace rackcast
