// The plan keys that set running costs: "finance", "site" and "cloud".
#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/sections.hpp"

namespace rackcast::sections {
namespace {

FieldChoices country_choices(const FieldScope& scope) { return choices_by_name(catalog_in(scope).countries); }

FieldChoices residency_choices(const FieldScope& scope) {
  FieldChoices choices = country_choices(scope);
  for (FieldChoice& choice : choices) {
    if (choice.id == "EU") choice.label = "Any EU member state";
  }
  return choices;
}

void check_country(const JsonField& json, const FieldScope& scope) {
  const Table<Country>& countries = catalog_in(scope).countries;
  const std::string country = json.text() == "GB" ? "UK" : json.text();
  if (countries.find(country) == nullptr) {
    json.fail(
        fmt::format("the catalogue has no prices for {}. Use the nearest of {}, and give your own "
                    "electricity_per_kwh, space_per_kw_month and staff_per_year.",
                    in_quotes(json.text()), listed(countries.ids(), "or")));
  }
  scope.get<SiteSpec>().country = country;
}

/// Limits the delivery time so that the cluster is in service for at least a month.
FieldRange lead_months_range(const FieldScope& scope) {
  return {0, std::min(36.0, 12 * scope.get<Plan>().years.value_or(kDefaultYears) - 1)};
}

void check_finance(const JsonField& json, const FieldScope& scope) {
  const auto& finance = scope.get<FinanceSpec>();
  if (finance.vat_reclaimed && finance.tax_rate > 0)
    json.at("tax_rate").fail(R"("vat_reclaimed" sets this rate from the country's VAT. Remove one of the two.)");
  if (finance.lease_rate && !finance.lease_years)
    json.at("lease_rate").fail(R"(there is no lease. Give its term as "lease_years", or remove this key.)");
}

std::string chosen_provider(const FieldScope& scope) {
  return scope.get<CloudSpec>().provider.value_or(kDefaultProvider);
}

FieldBuilder provider_id(FieldBuilder field) {
  return field.one_of("cloud provider", "id from `rackcast catalog show provider`",
                      [](const FieldScope& scope) { return choices_from_ids(catalog_in(scope).providers.ids()); });
}

/// Lists the GPUs of the plan's provider, or of all providers if it names none.
FieldChoices rentable_gpus(const FieldScope& scope) {
  const Catalog& catalog = catalog_in(scope);
  if (const auto& provider = scope.get<CloudSpec>().provider) return choices_from_ids(gpus_of(*provider, catalog));
  std::vector<std::string> gpus = catalog.gpus.ids();
  std::erase_if(gpus,
                [&](const std::string& gpu) { return std::ranges::count(catalog.offers, gpu, &CloudOffer::gpu) == 0; });
  return choices_from_ids(gpus);
}

void check_region(const JsonField& json, const FieldScope& scope) {
  const std::vector<std::string> regions = regions_of(chosen_provider(scope), catalog_in(scope));
  if (regions.empty()) json.fail("this provider has the same prices everywhere. Remove the region.");
  (void)json.one_of("region", regions);
}

}  // namespace

TableOf<FinanceSpec> finance_fields() {
  TableOf<FinanceSpec> t;
  t.add("discount_rate", &FinanceSpec::discount_rate, "Discount rate")
      .percentage()
      .range(0, 0.5)
      .by_default(rule_default<&Rules::discount_rate>)
      .help("The yearly rate at which later costs are discounted to present value.");
  t.add("inflation", &FinanceSpec::inflation, "Inflation")
      .percentage()
      .range(-0.2, 0.5)
      .advanced()
      .help("The yearly rise in prices.");
  t.add("tax_rate", &FinanceSpec::tax_rate, "Unrecoverable tax rate")
      .percentage()
      .range(0, 0.5)
      .advanced()
      .help("The sales tax or VAT that you cannot reclaim, as a share of the price.");
  t.add("vat_reclaimed", &FinanceSpec::vat_reclaimed, "Share of VAT reclaimed")
      .percentage()
      .range(0, 1)
      .by_default("the tax rate applies")
      .help("The share of the country's standard VAT that you can reclaim. Many universities reclaim none.");
  t.add("residual_share", &FinanceSpec::residual_share, "Residual value share")
      .percentage()
      .range(0, 1)
      .advanced()
      .help("The share of the hardware's price that is recovered at the end of the planning period.");
  t.add("lead_months", &FinanceSpec::lead_months, "Delivery time")
      .unit("months")
      .range(0, 36)
      .narrowed(lead_months_range)
      .help(
          "The time from the order to the first job, during which the work is rented. It must end at least a month "
          "before the service life does.");
  t.add("licence_per_gpu_year", &FinanceSpec::licence_per_gpu_year, "Licence cost per GPU-year")
      .unit("currency")
      .range(0, 1e10)
      .advanced()
      .help("The yearly cost of software licences per GPU.");
  t.add("support_share", &FinanceSpec::support_share, "Yearly support share")
      .percentage()
      .range(0, 1)
      .by_default(rule_default<&Rules::support_share>)
      .advanced()
      .help("The yearly cost of support after the warranty ends, as a share of the purchase price.");
  t.add("service_life_years", &FinanceSpec::service_life_years, "Service life")
      .unit("years")
      .range(1, 30)
      .by_default(rule_default<&Rules::service_life_years>)
      .advanced()
      .help("The age beyond which keeping hardware in service draws a warning.");
  t.add("warranty_years", &FinanceSpec::warranty_years, "Warranty")
      .unit("years")
      .range(0, 30)
      .by_default(rule_default<&Rules::warranty_years>)
      .help("The period for which the purchase price includes support.");
  t.add("staff_fte", &FinanceSpec::staff_fte, "Staff")
      .unit("FTE")
      .range(0, 1000)
      .by_default("set by the GPU count")
      .help("The staff who run an owned cluster, in full-time equivalents.");
  t.add("wait_cost_per_hour", &FinanceSpec::wait_cost_per_hour, "Cost of a job waiting one hour")
      .unit("currency/h")
      .range(0, 1e9)
      .advanced()
      .help("What one job waiting one hour is worth. It enters the verdict, and stays out of the TCO.");
  t.add("lease_years", &FinanceSpec::lease_years, "Lease term")
      .unit("years")
      .range(1, 15)
      .by_default("no lease")
      .advanced()
      .help("Pays for each purchase in equal monthly instalments over this term, after which you keep the hardware.");
  t.add("lease_rate", &FinanceSpec::lease_rate, "Lease interest rate")
      .percentage()
      .range(0, 0.5)
      .by_default(rule_default<&Rules::lease_rate>)
      .advanced()
      .help("The yearly interest rate of the lease.");
  t.add("depreciation_years", &FinanceSpec::depreciation_years, "Depreciation period")
      .unit("years")
      .range(0.1, 30)
      .by_default("the time in service")
      .advanced()
      .help("The period from delivery over which purchases are written off in a straight line.");
  t.add("hardware_price_factor", &FinanceSpec::hardware_price_factor, "Hardware price level")
      .percentage()
      .range(0.01, 100)
      .advanced()
      .help("Multiplies the price of all hardware that is bought, quoted prices too, to try a what-if.");
  t.finish = check_finance;
  return t;
}

TableOf<SiteSpec> site_fields() {
  constexpr const char* kFromCooling = "typical for the cooling";
  constexpr const char* kFromCountry = "typical for the country";
  TableOf<SiteSpec> t;
  t.add("country", &SiteSpec::country, "Country")
      .offers("id from `rackcast catalog show country`", country_choices)
      .check(check_country)
      .by_default("EU")
      .help(
          "Sets the prices of electricity, space and staff, the grid's carbon intensity and the nearest cloud region.");
  t.add("cooling", &SiteSpec::cooling, "Cooling")
      .one_of("cooling", "id from `rackcast catalog show cooling`",
              [](const FieldScope& scope) { return choices_by_name(catalog_in(scope).cooling); })
      .by_default("air")
      .help("Sets the PUE and the power limit per rack.");
  t.add("max_it_kw", &SiteSpec::max_it_kw, "Room limit")
      .unit("kW")
      .range(0.1, 1e7)
      .by_default("no limit")
      .help("The most nameplate IT power that the room can supply.");
  t.add("max_rack_kw", &SiteSpec::max_rack_kw, "Rack power limit")
      .unit("kW")
      .range(1, 1e4)
      .by_default(kFromCooling)
      .help("The most power that one rack can supply and cool.");
  t.add("pue", &SiteSpec::pue, "PUE")
      .range(1, 5)
      .by_default(kFromCooling)
      .advanced()
      .help("Power usage effectiveness: the facility's total power divided by its IT power.");
  t.add("electricity_per_kwh", &SiteSpec::electricity_per_kwh, "Electricity per kWh")
      .unit("currency/kWh")
      .range(0, 1e6)
      .by_default(kFromCountry)
      .help("The price of one kWh of electricity.");
  t.add("space_per_kw_month", &SiteSpec::space_per_kw_month, "Space per kW-month")
      .unit("currency")
      .range(0, 1e9)
      .by_default(kFromCountry)
      .help("The monthly colocation price per kW.");
  t.add("staff_per_year", &SiteSpec::staff_per_year, "Staff cost per FTE-year")
      .unit("currency")
      .range(0, 1e11)
      .by_default(kFromCountry)
      .help("The yearly cost of one full-time member of staff.");
  t.add("own_room", &SiteSpec::own_room, "Use our own machine room, not colocation")
      .help("Adds the cooling plant to the purchase, and charges nothing for colocation.");
  t.add("max_racks", &SiteSpec::max_racks, "Maximum racks")
      .range(1, 1e5)
      .by_default("no limit")
      .help("The number of racks that the room can hold.");
  t.add("rack_units", &SiteSpec::rack_units, "Rack height")
      .unit("U")
      .range(4, 60)
      .by_default(std::to_string(Site{}.rack_units))
      .advanced()
      .help("The height of each rack.");
  t.add("max_rack_kg", &SiteSpec::max_rack_kg, "Rack weight limit")
      .unit("kg")
      .range(10, 1e4)
      .by_default(rule_default<&Rules::rack_kg>)
      .advanced()
      .help("The most weight that one rack may hold.");
  t.add("grid_g_per_kwh", &SiteSpec::grid_g_per_kwh, "Grid carbon")
      .unit("g per kWh")
      .range(0, 2000)
      .by_default(kFromCountry)
      .advanced()
      .help("The carbon intensity of the site's electricity.");
  t.add("internet_gbps", &SiteSpec::internet_gbps, "Link to the cloud")
      .unit("Gb/s")
      .range(0.001, 1e4)
      .by_default("10")
      .advanced()
      .help("The bandwidth available for moving data to the cloud.");
  return t;
}

TableOf<CloudSpec> cloud_fields() {
  TableOf<CloudSpec> t;
  provider_id(t.add("provider", &CloudSpec::provider, "Provider"))
      .by_default("every provider")
      .help("A provider that you may rent from. Your region, discount and credits apply to it alone, or else to AWS.");
  t.add("region", &CloudSpec::region, "Region")
      .offers("id of one of the provider's regions",
              [](const FieldScope& scope) {
                return choices_from_ids(regions_of(chosen_provider(scope), catalog_in(scope)));
              })
      .check(check_region)
      .by_default("nearest to the site")
      .advanced()
      .help("The region whose prices are used.");
  t.add("gpus", &CloudSpec::gpus, "GPU to rent")
      .one_of("GPU at this provider", "id of a GPU that the provider offers", rentable_gpus)
      .by_default("cheapest that is fast enough")
      .advanced()
      .help("The only GPU models that may be rented, however slow they are.");
  t.add("discount", &CloudSpec::discount, "Discount")
      .percentage()
      .range(0, 0.99)
      .by_default("0")
      .help("The negotiated share taken off the list prices of instances.");
  t.add("residency", &CloudSpec::residency, "Data residency")
      .one_of("country", "id from `rackcast catalog show country`", residency_choices)
      .by_default("anywhere")
      .help("The only countries in which data may be held. EU stands for any member state.");
  t.add("spot_share", &CloudSpec::spot_share, "Spot share")
      .percentage()
      .range(0, 1)
      .by_default(rule_default<&Rules::spot_share>)
      .advanced()
      .help("The share of interruptible work for which spot capacity is available.");
  t.add("commitments", &CloudSpec::commitments, "Use 1-year or 3-year commitments where cheaper")
      .advanced()
      .help("Allows committed-use prices for the steady part of the demand.");
  t.add("egress_gb_per_gpu_hour", &CloudSpec::egress_gb_per_gpu_hour, "Egress")
      .unit("GB per GPU-hour")
      .range(0, 1e6)
      .by_default(rule_default<&Rules::egress_gb_per_gpu_hour>)
      .advanced()
      .help("The data that rented jobs send out of the cloud.");
  t.add("staff_fte", &CloudSpec::staff_fte, "Staff when renting")
      .unit("FTE")
      .range(0, 1000)
      .by_default([](const FieldScope& scope) {
        return percent(catalog_in(scope).rules.cloud_staff_share.value()) + " of the staff for owning";
      })
      .advanced()
      .help("The staff who run rented capacity, in full-time equivalents.");
  provider_id(t.add("also", &CloudSpec::also, "Other providers"))
      .by_default("none")
      .help("Further providers that you may rent from, such as RunPod or Nebius. The verdict uses the cheapest.");
  t.add("storage_tb", &CloudSpec::storage_tb, "Storage to rent")
      .unit("TB")
      .range(0, 1e7)
      .by_default("what the jobs need")
      .advanced()
      .help("The working storage to rent.");
  t.add("storage_class", &CloudSpec::storage_class, "Class of that storage")
      .one_of("storage class",
              {{"object", "Object storage"}, {"file", "Shared file system"}, {"parallel", "Parallel file system"}})
      .by_default("what the jobs need")
      .advanced()
      .help("The kind of working storage to rent.");
  t.add("archive_tb", &CloudSpec::archive_tb, "Archive to rent")
      .unit("TB")
      .range(0, 1e7)
      .advanced()
      .help("The archive storage to rent besides the working storage.");
  t.add("price_trend", &CloudSpec::price_trend, "Yearly price trend")
      .percentage()
      .range(-0.9, 1)
      .by_default("inflation")
      .advanced()
      .help("The yearly change in instance prices. It is negative if they fall.");
  t.add("startup_minutes", &CloudSpec::startup_minutes, "Start-up time")
      .unit("min")
      .range(0, 1440)
      .by_default(rule_default<&Rules::cloud_startup_minutes>)
      .advanced()
      .help("The time for which a new instance is paid before its first job starts.");
  t.add("idle_minutes", &CloudSpec::idle_minutes, "Idle time before release")
      .unit("min")
      .range(0, 44'640)
      .by_default(rule_default<&Rules::cloud_idle_minutes>)
      .advanced()
      .help("The time for which an empty instance is kept for the next job.");
  t.add("credits", &CloudSpec::credits, "Credits")
      .unit("currency")
      .range(0, 1e15)
      .help("Research or start-up credits at the plan's provider, which are spent first.");
  t.add("credit_years", &CloudSpec::credit_years, "Credits lapse after")
      .unit("years")
      .range(1, 30)
      .advanced()
      .help("The years after which unused credits lapse.");
  t.add("allocation_gpu_hours", &CloudSpec::allocation_gpu_hours, "National allocation")
      .unit("GPU-hours per year")
      .range(0, 1e10)
      .advanced()
      .help("Free time at a national centre, in hours of the recorded GPU. It replaces rented work.");
  t.add("allocation_years", &CloudSpec::allocation_years, "Allocation lasts")
      .unit("years")
      .range(1, 30)
      .advanced()
      .help("The years for which the allocation is granted.");
  t.add("any_gpu", &CloudSpec::any_gpu, "Also rent gaming cards and slow GPUs")
      .advanced()
      .help("Gives each job the GPU on which it costs least, however long it then takes.");
  t.add("egress_waiver", &CloudSpec::egress_waiver, "Use academic egress waivers")
      .advanced()
      .help("Makes egress free, up to a share of the bill, at the providers that grant universities a waiver.");
  t.add("price_factor", &CloudSpec::price_factor, "Cloud price level")
      .percentage()
      .range(0.01, 100)
      .advanced()
      .help("Multiplies the instance prices of every provider, to try a what-if.");
  return t;
}

}  // namespace rackcast::sections
