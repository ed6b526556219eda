#include "hardware_db/cluster/site.hpp"

#include <fmt/core.h>

#include "hardware_db/support/text.hpp"

namespace rackcast {

Site resolve_site(const SiteSpec& spec, const std::string& currency, const Catalog& catalog) {
  Site site{.country = &catalog.countries.at(spec.country.value_or("EU")),
            .cooling = &catalog.cooling.at(spec.cooling.value_or("air")),
            .currency = currency};
  if (!spec.country)
    site.assumptions.push_back({"Country", site.country->name, Provenance::rule(), {}, "site.country"});
  if (!spec.cooling)
    site.assumptions.push_back({"Cooling", site.cooling->name, Provenance::rule(), {}, "site.cooling"});

  const auto number = [&](const std::optional<double>& given, const Fact& fact, const char* name, const char* unit,
                          const char* path) {
    if (!given)
      site.assumptions.push_back({name, fmt::format("{:.4g}{}", fact.value(), unit), fact.provenance, {}, path});
    return given.value_or(fact.value());
  };
  const auto price = [&](const std::optional<double>& given, const Price& listed_price, const char* name,
                         const char* per, const char* path) {
    if (given) return Price{{*given, *given, Provenance::from_plan()}, currency};
    Price local = catalog.convert(listed_price, currency);
    const std::string amount = grouped(local.value(), local.value() < 10 ? 4 : 0);
    site.assumptions.push_back({name, fmt::format("{} {} per {}", currency, amount, per), local.provenance, {}, path});
    return local;
  };
  if (spec.max_it_kw) site.room_limit = *spec.max_it_kw * kKilowatt;
  site.rack_limit =
      number(spec.max_rack_kw, site.cooling->rack_kw, "Power limit per rack", " kW", "site.max_rack_kw") * kKilowatt;
  site.rack_units = spec.rack_units.value_or(site.rack_units);
  site.rack_kg = number(spec.max_rack_kg, catalog.rules.rack_kg, "Weight limit per rack", " kg", "site.max_rack_kg");
  site.limits_weight = spec.max_rack_kg.has_value();
  site.max_racks = spec.max_racks;
  site.own_room = spec.own_room;
  if (spec.own_room && !spec.space_per_kw_month)
    site.assumptions.push_back(
        {"Own room", "no charge for floor space", Provenance::rule(), {}, "site.space_per_kw_month"});
  site.pue = number(spec.pue,
                    site.cooling->id == "air" ? site.country->air_pue.value_or(site.cooling->pue) : site.cooling->pue,
                    "PUE", "", "site.pue");
  site.grid_g_per_kwh = number(spec.grid_g_per_kwh, site.country->grid_g_per_kwh, "Grid carbon intensity",
                               " g CO2e per kWh", "site.grid_g_per_kwh");
  site.internet = number(spec.internet_gbps, {10, 10, Provenance::rule()}, "Bandwidth to the cloud", " Gb/s",
                         "site.internet_gbps") /
                  8 * kGigabytePerSecond;
  site.electricity_per_kwh = price(spec.electricity_per_kwh, site.country->electricity_per_kwh, "Electricity", "kWh",
                                   "site.electricity_per_kwh");
  site.space_per_kw_month =
      price(spec.own_room ? spec.space_per_kw_month.value_or(0) : spec.space_per_kw_month,
            site.country->space_per_kw_month, "Colocation", "kW-month", "site.space_per_kw_month");
  site.staff_per_year =
      price(spec.staff_per_year, site.country->staff_per_year, "Staff", "person-year", "site.staff_per_year");
  return site;
}

}  // namespace rackcast
