#include "simcore/economics/cloud.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "hardware_db/support/text.hpp"
#include "workloads/waits.hpp"

namespace rackcast {
namespace {

/// Returns the haversine of the angle between two places, which orders places by their distance.
double separation(const Place& a, const Place& b) {
  constexpr double kDegree = std::numbers::pi / 180;
  const auto haversine = [](double degrees) { return (1 - std::cos(degrees * kDegree)) / 2; };
  return haversine(a.latitude - b.latitude) +
         std::cos(a.latitude * kDegree) * std::cos(b.latitude * kDegree) * haversine(a.longitude - b.longitude);
}

/// Returns the median ratio of prices in region `to` to those in region `from`, or 1 if they share no instance.
double regional_price_ratio(const std::vector<CloudOffer>& offers, const std::string& from, const std::string& to) {
  std::vector<double> ratios;
  for (const CloudOffer& there : offers) {
    for (const CloudOffer& here : offers) {
      if (there.region == from && here.region == to && there.instance == here.instance) {
        ratios.push_back(here.per_hour.value() / there.per_hour.value());
      }
    }
  }
  return ratios.empty() ? 1 : quantile(ratios, 0.5);
}

void scale(Price& price, double factor) {
  price.low *= factor;
  price.high *= factor;
}

/// Lists an offer's on-demand, spot and committed prices.
std::vector<Price*> prices_of(CloudOffer& offer) {
  std::vector prices{&offer.per_hour};
  for (auto* price : {&offer.spot, &offer.one_year, &offer.three_years}) {
    if (*price) prices.push_back(&**price);
  }
  return prices;
}

/// Estimates the spot and committed prices that an offer lacks from the provider's usual ratios.
void fill_in_terms(const CloudSpec& spec, const CloudProvider& provider, CloudOffer& offer) {
  for (const auto& [price, ratio] : {std::pair{&offer.spot, &provider.spot_ratio},
                                     {&offer.one_year, &provider.one_year_ratio},
                                     {&offer.three_years, &provider.three_year_ratio}}) {
    if (*price || !*ratio) continue;
    *price = {{offer.per_hour.low * (*ratio)->value(), offer.per_hour.high * (*ratio)->value(), (*ratio)->provenance},
              offer.per_hour.currency};
  }
  if (!spec.commitments) offer.one_year = offer.three_years = std::nullopt;
}

/// Lists the regions in which an offer is sold and the residency rule allows it.
std::vector<const Region*> allowed_regions(const CloudSpec& spec, const CloudOffer& offer, const Catalog& catalog) {
  std::vector<const Region*> regions;
  for (const std::string& id : offer.region ? std::vector{*offer.region} : offer.available_in) {
    const Region* region = catalog.regions.find(id);
    if (region != nullptr && (!spec.region || id == spec.region) && may_hold_data(spec, region->country, region->in_eu))
      regions.push_back(region);
  }
  return regions;
}

bool is_allowed(const CloudSpec& spec, const CloudOffer& offer, const Catalog& catalog) {
  if (!spec.gpus.empty() && std::ranges::count(spec.gpus, offer.gpu) == 0) return false;
  return spec.residency.empty() || !allowed_regions(spec, offer, catalog).empty();
}

/// Sets the terms that do not depend on the offers.
void set_terms(const CloudSpec& spec, const CloudProvider& provider, const Site& site, const Catalog& catalog,
               CloudMarket& market) {
  const Price& object = provider.storage_per_tb_month;
  // A user who gives one price of storage means it for every class.
  const auto price_of_class = [&](const std::optional<Price>& price) {
    const bool is_known = price && (price->provenance.is_users() || !object.provenance.is_users());
    return catalog.convert(is_known ? *price : object, site.currency);
  };
  market.file_per_tb_month = price_of_class(provider.file_storage_per_tb_month);
  market.parallel_per_tb_month = price_of_class(provider.parallel_storage_per_tb_month);
  market.startup = spec.startup_minutes.value_or(catalog.rules.cloud_startup_minutes.value()) * kMinute;
  market.idle = spec.idle_minutes.value_or(catalog.rules.cloud_idle_minutes.value()) * kMinute;
  market.has_named_gpus = !spec.gpus.empty();
  if (spec.gpus.empty() && !spec.any_gpu) market.max_slowdown = catalog.rules.cloud_max_slowdown.value();
  if (spec.egress_waiver) market.waived_egress_share = provider.academic_egress_waiver.value_or(Fact{}).value();
  market.credits = spec.credits;
  scale(market.core_hour, spec.price_factor);
}

[[noreturn]] void throw_no_offer(CloudSpec spec, const std::string& provider, const Catalog& catalog) {
  if (spec.residency.empty())
    throw InputError("cloud.gpus",
                     fmt::format("{} offers none of these GPUs. Name other GPUs, or another provider.", provider));
  const std::string where = spec.region ? " in " + *spec.region : "";
  spec.region.reset();
  std::vector<std::string> others;
  for (const CloudOffer& offer : catalog.offers) {
    if (is_allowed(spec, offer, catalog) && std::ranges::count(others, offer.provider) == 0)
      others.push_back(offer.provider);
  }
  throw InputError("cloud.residency",
                   fmt::format("{}{} has no {}GPUs that are known to stay in {}. {}", provider, where,
                               spec.gpus.empty() ? "" : "such ", listed(spec.residency, "or"),
                               others.empty() ? "Nor has any other provider: add an offer to the catalogue."
                                              : "Choose among the regions of " + listed(others, "or") + '.'));
}

void list_market_assumptions(const CloudSpec& spec, const Rules& rules, CloudMarket& market) {
  const auto note = [&](const std::string& path, bool applies, const char* name, const std::string& value,
                        const Provenance& provenance) {
    if (applies) market.assumptions.push_back({name, value, provenance, {}, path});
  };
  note("cloud.region", !spec.region && market.region, "Cloud region",
       market.region.value_or("") + ", the nearest to the site", Provenance::rule());
  note("cloud.discount", !spec.discount, "Cloud prices", "list prices, with no discount", Provenance::rule());
  note("cloud.price_trend", !spec.price_trend, "Cloud price trend", "prices follow inflation", Provenance::rule());
  note("cloud.startup_minutes", !spec.startup_minutes, "Start-up time of an instance", in_words(market.startup),
       rules.cloud_startup_minutes.provenance);
  note("cloud.idle_minutes", !spec.idle_minutes, "Idle time before an instance is released", in_words(market.idle),
       rules.cloud_idle_minutes.provenance);
  note("cloud.gpus", market.max_slowdown.has_value(), "GPUs to rent",
       fmt::format("data-centre GPUs on which jobs take at most {} times as long as recorded",
                   rules.cloud_max_slowdown.value()),
       rules.cloud_max_slowdown.provenance);
  note("", spec.egress_waiver, "Egress waiver",
       market.waived_egress_share > 0 ? fmt::format("up to {} of the bill", percent(market.waived_egress_share))
                                      : "none is known at " + market.provider,
       Provenance::rule());
  const Price& egress = market.egress_per_tb;
  note(fmt::format("provider:{}:egress_per_tb", market.provider), true, "Egress",
       fmt::format("{} {} per TB", egress.currency, grouped(egress.value(), 2)), egress.provenance);
  note("cloud.egress_gb_per_gpu_hour", !spec.egress_gb_per_gpu_hour, "Egress volume",
       fmt::format("{} GB per GPU-hour", market.egress_gb_per_gpu_hour), rules.egress_gb_per_gpu_hour.provenance);
  note("cloud.staff_fte", !spec.staff_fte, "Staff when renting",
       percent(rules.cloud_staff_share.value()) + " of the staff for owning as many GPUs as are in use",
       rules.cloud_staff_share.provenance);
  note("cloud.spot_share",
       std::ranges::any_of(market.offers, [](const CloudOffer& offer) { return offer.spot.has_value(); }),
       "Spot capacity",
       fmt::format("for {} of the work that writes checkpoints; interruptions per instance-day: {}; a restart "
                   "takes {} min",
                   percent(market.spot_share), rules.spot_interruptions_per_day.value(),
                   rules.spot_restart_minutes.value()),
       rules.spot_interruptions_per_day.provenance);
}

}  // namespace

bool may_hold_data(const CloudSpec& spec, const std::string& country, bool in_eu) {
  return spec.residency.empty() || std::ranges::any_of(spec.residency, [&](const std::string& place) {
           return place == country || (place == "EU" && in_eu);
         });
}

std::vector<std::string> allowed_providers(const CloudSpec& spec, const Catalog& catalog) {
  std::vector providers{spec.provider.value_or(kDefaultProvider)};
  for (const std::string& other : spec.provider || !spec.also.empty() ? spec.also : catalog.providers.ids()) {
    if (std::ranges::count(providers, other) == 0) providers.push_back(other);
  }
  return providers;
}

std::vector<std::string> regions_of(const std::string& provider, const Catalog& catalog) {
  std::vector<std::string> regions;
  for (const CloudOffer& offer : catalog.offers) {
    if (offer.provider == provider && offer.region && std::ranges::count(regions, *offer.region) == 0)
      regions.push_back(*offer.region);
  }
  return regions;
}

std::vector<std::string> gpus_of(const std::string& provider, const Catalog& catalog) {
  std::vector<std::string> gpus = catalog.gpus.ids();
  std::erase_if(gpus, [&](const std::string& gpu) {
    return std::ranges::none_of(
        catalog.offers, [&](const CloudOffer& offer) { return offer.provider == provider && offer.gpu == gpu; });
  });
  return gpus;
}

CloudMarket open_market(const CloudSpec& spec, const Site& site, const Catalog& catalog) {
  const CloudProvider& provider = catalog.providers.at(spec.provider.value_or(kDefaultProvider));
  const auto local = [&](const Price& price) { return catalog.convert(price, site.currency); };
  CloudMarket market{provider.id,
                     spec.region,
                     {},
                     local(provider.storage_per_tb_month),
                     local(provider.archive_per_tb_month),
                     local(provider.egress_per_tb),
                     local(provider.core_hour),
                     spec.spot_share.value_or(catalog.rules.spot_share.value()),
                     spec.egress_gb_per_gpu_hour.value_or(catalog.rules.egress_gb_per_gpu_hour.value())};
  set_terms(spec, provider, site, catalog, market);
  std::vector<CloudOffer> all;
  std::ranges::copy_if(catalog.offers, std::back_inserter(all),
                       [&](const CloudOffer& offer) { return offer.provider == provider.id; });
  std::vector<CloudOffer> allowed = all;
  std::erase_if(allowed, [&](const CloudOffer& offer) { return !is_allowed(spec, offer, catalog); });
  if (allowed.empty()) throw_no_offer(spec, provider.id, catalog);

  const auto distance_to = [&](const Place& place) {
    return [&catalog, place](const CloudOffer& offer) {
      return offer.region ? separation(catalog.regions.at(*offer.region), place) : 2;
    };
  };
  if (!spec.region)
    market.region = std::ranges::min(spec.residency.empty() ? all : allowed, {}, distance_to(*site.country)).region;
  if (!market.region && !spec.residency.empty()) {
    std::vector<const Region*> regions;
    for (const CloudOffer& offer : allowed)
      std::ranges::copy(allowed_regions(spec, offer, catalog), std::back_inserter(regions));
    market.region = std::ranges::min(regions, {}, [&](const Region* r) { return separation(*r, *site.country); })->id;
  }
  if (market.region) std::ranges::stable_sort(allowed, {}, distance_to(catalog.regions.at(*market.region)));
  for (CloudOffer& offer : allowed) {
    const bool elsewhere = offer.region && market.region && offer.region != market.region;
    if (std::ranges::count(market.offers, offer.instance, &CloudOffer::instance) > 0 ||
        (elsewhere && !spec.residency.empty()))
      continue;
    fill_in_terms(spec, provider, offer);
    const double factor =
        elsewhere ? regional_price_ratio(all, offer.region.value_or(""), market.region.value_or("")) : 1;
    for (Price* price : prices_of(offer)) {
      scale(*price, factor * spec.price_factor * (1 - spec.discount.value_or(0)));
      *price = local(*price);
      if (!elsewhere) continue;
      price->provenance = {fmt::format("Rackcast estimate: {:.2f} times the price in {} ({})", factor,
                                       offer.region.value_or(""), price->provenance.source),
                           price->provenance.as_of, "estimate"};
    }
    market.offers.push_back(std::move(offer));
  }
  list_market_assumptions(spec, catalog.rules, market);
  return market;
}

}  // namespace rackcast
