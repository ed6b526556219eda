#include "hardware_db/site.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"

namespace rackcast {

Site resolve_site(const SiteSpec& spec, const std::string& currency, const Catalog& catalog) {
  Site site{.country = &catalog.countries.at(spec.country.value_or("EU")),
            .cooling = &catalog.cooling.at(spec.cooling.value_or("air")),
            .currency = currency};
  if (!spec.country) site.assumptions.push_back({"Country", site.country->name, Provenance::rule()});
  if (!spec.cooling) site.assumptions.push_back({"Cooling", site.cooling->name, Provenance::rule()});

  const auto number = [&](const std::optional<double>& given, const Fact& fact, const char* name, const char* unit) {
    if (!given) site.assumptions.push_back({name, fmt::format("{:.4g}{}", fact.value(), unit), fact.provenance});
    return given.value_or(fact.value());
  };
  const auto price = [&](const std::optional<double>& given, const Price& listed_price, const char* name,
                         const char* per) {
    if (given) return Price{{*given, *given, Provenance::from_plan()}, currency};
    Price local = catalog.convert(listed_price, currency);
    const std::string amount = grouped(local.value(), local.value() < 10 ? 4 : 0);
    site.assumptions.push_back({name, fmt::format("{} {} per {}", currency, amount, per), local.provenance});
    return local;
  };
  if (spec.max_it_kw) site.room_limit = *spec.max_it_kw * kKilowatt;
  site.rack_limit = number(spec.max_rack_kw, site.cooling->rack_kw, "Power limit of a rack", " kW") * kKilowatt;
  site.pue = number(spec.pue, site.cooling->pue, "PUE", "");
  site.electricity_per_kwh = price(spec.electricity_per_kwh, site.country->electricity_per_kwh, "Electricity", "kWh");
  site.space_per_kw_month = price(spec.space_per_kw_month, site.country->space_per_kw_month, "Space", "kW-month");
  site.staff_per_year = price(spec.staff_per_year, site.country->staff_per_year, "Staff", "person-year");
  return site;
}

int count_racks(const Cluster& cluster, const Site& site) {
  constexpr double kRackUnits = 42;
  double racks = 0;
  double units = cluster.support_rack_units;
  for (const auto& group : cluster.groups) {
    const double per_rack = std::floor(std::min(kRackUnits / group.rack_units, site.rack_limit / group.nameplate));
    racks += std::ceil(group.spec.count / std::max(1.0, per_rack));
    units += group.spec.count * std::min(group.rack_units, kRackUnits);
  }
  // Switches and storage fill what the nodes leave, and take more racks when that runs out.
  double spare_power = 0;
  for (const auto& group : cluster.groups)
    spare_power -= group.spec.count * std::min(1.0, group.nameplate / site.rack_limit);
  spare_power += racks;
  racks += std::ceil(std::max(0.0, cluster.support_power / site.rack_limit - spare_power));
  return static_cast<int>(std::max(racks, std::ceil(units / kRackUnits)));
}

std::vector<std::string> broken_limits(const Cluster& cluster, const Site& site) {
  const auto kw = [](Watts power) {
    return power < kKilowatt ? grouped(std::ceil(power.value())) + " W" : grouped(power / kKilowatt, 1) + " kW";
  };
  std::vector<std::string> sentences;
  if (site.room_limit && cluster.nameplate() > *site.room_limit) {
    sentences.push_back(fmt::format("Nameplate power of {} is {} over the room's {}.", kw(cluster.nameplate()),
                                    kw(cluster.nameplate() - *site.room_limit), kw(*site.room_limit)));
  }
  for (const auto& group : cluster.groups) {
    if (group.nameplate > site.rack_limit) {
      sentences.push_back(fmt::format("One {} node draws {}, which is {} over a rack's {}.", group.gpu->id,
                                      kw(group.nameplate), kw(group.nameplate - site.rack_limit), kw(site.rack_limit)));
    }
    if (group.server->liquid_cooled && site.cooling->id != "liquid") {
      sentences.push_back(fmt::format("{} needs direct liquid cooling, which the site lacks.", group.server->name));
    }
  }
  return sentences;
}

}  // namespace rackcast
