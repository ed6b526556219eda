#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hardware_db/cluster/site.hpp"

namespace rackcast {

/// A plan's cloud settings: where to rent, and on which terms.
struct CloudSpec {
  std::optional<std::string> provider;
  std::optional<std::string> region;
  std::vector<std::string> gpus;       ///< the GPU models that may be rented; empty allows all
  std::optional<double> discount;      ///< on instance prices, from 0 up to but excluding 1
  std::vector<std::string> residency;  ///< the countries, or "EU", in which data may be kept; empty allows all
  std::optional<double> spot_share;    ///< the share of interruptible work that finds spot capacity
  bool commitments = true;
  std::optional<double> egress_gb_per_gpu_hour;
  std::optional<double> staff_fte;
  std::vector<std::string> also;     ///< further providers at which to price the same work
  std::optional<double> storage_tb;  ///< storage to rent besides any archive; by default, the candidate's own size

  bool operator==(const CloudSpec&) const = default;
};

inline constexpr const char* kDefaultProvider = "AWS";

/// One provider's offers in one region, priced in the site's currency.
struct CloudMarket {
  std::string provider;
  std::optional<std::string> region;  ///< absent if the provider charges the same everywhere
  std::vector<CloudOffer> offers;
  Price storage_per_tb_month, archive_per_tb_month, egress_per_tb, core_hour;
  double spot_share = 0, egress_gb_per_gpu_hour = 0;
  std::vector<Assumption> assumptions;
};

/// Lists the regions for which the catalogue has a provider's prices.
[[nodiscard]] std::vector<std::string> regions_of(const std::string& provider, const Catalog& catalog);

/// Lists the GPU models that a provider offers.
[[nodiscard]] std::vector<std::string> gpus_of(const std::string& provider, const Catalog& catalog);

/// Collects a provider's offers in the plan's region, or else in the region nearest the site. An instance with no price
/// there gets an estimate: its price in the nearest region that has one, scaled by the median price ratio of the two
/// regions. A residency rule allows no such estimates. Throws InputError if no offer is allowed.
[[nodiscard]] CloudMarket open_market(const CloudSpec& spec, const Site& site, const Catalog& catalog);

}  // namespace rackcast
