#include "simcore/economics/cloud.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "hardware_db/support/text.hpp"
#include "workloads/waits.hpp"

namespace rackcast {
namespace {

/// The haversine of the angle between two places, which grows with their distance.
double separation(const Place& a, const Place& b) {
  constexpr double kDegree = std::numbers::pi / 180;
  const auto haversine = [](double degrees) { return (1 - std::cos(degrees * kDegree)) / 2; };
  return haversine(a.latitude - b.latitude) +
         std::cos(a.latitude * kDegree) * std::cos(b.latitude * kDegree) * haversine(a.longitude - b.longitude);
}

/// The median ratio of prices in `to` to those in `from`, or 1 where they share no instance.
double premium(const std::vector<CloudOffer>& offers, const std::string& from, const std::string& to) {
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

}  // namespace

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
  CloudMarket market{.provider = provider.id,
                     .region = spec.region,
                     .storage_per_tb_month = catalog.convert(provider.storage_per_tb_month, site.currency),
                     .core_hour = catalog.convert(provider.core_hour, site.currency)};
  if (!spec.provider) market.assumptions.push_back({"Cloud provider", provider.id, Provenance::rule()});
  if (const auto regions = regions_of(provider.id, catalog); !spec.region && !regions.empty()) {
    market.region = std::ranges::min(
        regions, {}, [&](const std::string& id) { return separation(catalog.regions.at(id), *site.country); });
    market.assumptions.push_back({"Cloud region", *market.region + ", the nearest", Provenance::rule()});
  }
  if (!spec.discount) market.assumptions.push_back({"Cloud prices", "on demand, with no discount", Provenance::rule()});
  market.assumptions.push_back(
      {"Cloud storage",
       fmt::format("{} {} per TB-month", site.currency, grouped(market.storage_per_tb_month.value(), 2)),
       market.storage_per_tb_month.provenance});

  std::vector<CloudOffer> all;
  std::ranges::copy_if(catalog.offers, std::back_inserter(all),
                       [&](const CloudOffer& offer) { return offer.provider == provider.id; });
  const auto remoteness = [&](const CloudOffer& offer) {
    return offer.region && market.region
               ? separation(catalog.regions.at(*offer.region), catalog.regions.at(*market.region))
               : 0;
  };
  std::ranges::stable_sort(all, {}, remoteness);
  for (CloudOffer offer : all) {
    if (std::ranges::count(market.offers, offer.instance, &CloudOffer::instance) > 0) continue;
    if (!spec.gpus.empty() && std::ranges::count(spec.gpus, offer.gpu) == 0) continue;
    if (offer.region && market.region && offer.region != market.region) {
      const double factor = premium(all, *offer.region, *market.region);
      scale(offer.per_hour, factor);
      Provenance& provenance = offer.per_hour.provenance;
      provenance = {
          fmt::format("Rackcast estimate: {:.2f} times the price in {} ({})", factor, *offer.region, provenance.source),
          provenance.as_of, "estimate"};
    }
    scale(offer.per_hour, 1 - spec.discount.value_or(0));
    offer.per_hour = catalog.convert(offer.per_hour, site.currency);
    market.offers.push_back(std::move(offer));
  }
  return market;
}

}  // namespace rackcast
