#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hardware_db/cluster/site.hpp"

namespace rackcast {

/// Where to rent, as a plan describes it.
struct CloudSpec {
  std::optional<std::string> provider;
  std::optional<std::string> region;
  std::vector<std::string> gpus;       ///< the only models to rent; empty for any
  std::optional<double> discount;      ///< off the prices of instances, from 0 to below 1
  std::vector<std::string> residency;  ///< the only countries, or "EU", in which data may be; empty for any
  std::optional<double> spot_share;    ///< of the work that bears interruption, which finds spot capacity
  bool commitments = true;
  std::optional<double> egress_gb_per_gpu_hour;
  std::optional<double> staff_fte;
  std::vector<std::string> also;     ///< further providers to price the same work at
  std::optional<double> storage_tb;  ///< to rent, beside any archive; by default as much as each candidate has

  bool operator==(const CloudSpec&) const = default;
};

inline constexpr const char* kDefaultProvider = "AWS";

/// One provider's offers in one region, priced in the site's currency.
struct CloudMarket {
  std::string provider;
  std::optional<std::string> region;  ///< absent where the provider has one price everywhere
  std::vector<CloudOffer> offers;
  Price storage_per_tb_month, archive_per_tb_month, egress_per_tb, core_hour;
  double spot_share = 0, egress_gb_per_gpu_hour = 0;
  std::vector<Assumption> assumptions;
};

/// The regions in which the catalogue has prices of a provider.
[[nodiscard]] std::vector<std::string> regions_of(const std::string& provider, const Catalog& catalog);

/// The GPU models that a provider rents out.
[[nodiscard]] std::vector<std::string> gpus_of(const std::string& provider, const Catalog& catalog);

/// Uses the region nearest the site unless the plan names one. An instance with no price there gets an estimate: its
/// price in the nearest region that has one, times the ratio of the prices that the two regions share. Under
/// a residency rule only what is priced in the region counts, and InputError is thrown where that is nothing.
[[nodiscard]] CloudMarket open_market(const CloudSpec& spec, const Site& site, const Catalog& catalog);

}  // namespace rackcast
