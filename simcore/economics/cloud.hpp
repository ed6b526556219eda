#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hardware_db/cluster/site.hpp"

namespace rackcast {

/// The kinds of storage that clouds rent out.
enum class StorageClass : std::uint8_t { kObject, kFile, kParallel };

/// A plan's cloud settings: where to rent, and on which terms.
struct CloudSpec {
  std::optional<std::string> provider;
  std::optional<std::string> region;
  std::vector<std::string> gpus;       ///< the GPU models that may be rented; empty allows all that are fast enough
  std::optional<double> discount;      ///< on instance prices, from 0 up to but excluding 1
  std::vector<std::string> residency;  ///< the countries, or "EU", in which data may be kept; empty allows all
  std::optional<double> spot_share;    ///< the share of interruptible work that finds spot capacity
  bool commitments = true;
  std::optional<double> egress_gb_per_gpu_hour;
  std::optional<double> staff_fte;
  std::vector<std::string> also;              ///< further providers at which to price the same work
  std::optional<double> storage_tb;           ///< working storage to rent; by default, as much as the jobs' data takes
  std::optional<StorageClass> storage_class;  ///< by default, the class that the jobs' read rate needs
  double archive_tb = 0;
  std::optional<double> price_trend;  ///< the yearly change in instance prices, in place of inflation
  std::optional<double> startup_minutes, idle_minutes;
  double credits = 0;               ///< money that `provider` takes off its bills, before tax
  int credit_years = 1;             ///< the years after which unused credits lapse
  double allocation_gpu_hours = 0;  ///< free hours of the reference GPU per year, at a national centre
  int allocation_years = 1;
  bool egress_waiver = false;  ///< the site gets the academic waiver of each provider that has one
  bool any_gpu = false;        ///< gaming cards and slow GPUs may be rented too
  double price_factor = 1;     ///< multiplies every provider's instance prices, for a what-if or a scenario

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
  Price file_per_tb_month, parallel_per_tb_month;  ///< `storage_per_tb_month` is the price of object storage
  Seconds startup, idle;                           ///< paid before an instance's first job, and after its last
  /// The longest run time, as a multiple of the recorded one. Absent if the plan allows slow GPUs and gaming cards.
  std::optional<double> max_slowdown;
  bool has_named_gpus = false;     ///< the plan names the GPUs, so they need not run the recorded software
  double waived_egress_share = 0;  ///< egress is free up to this share of the bill
  double credits = 0;

  [[nodiscard]] const Price& price_of(StorageClass storage) const {
    return storage == StorageClass::kObject ? storage_per_tb_month
           : storage == StorageClass::kFile ? file_per_tb_month
                                            : parallel_per_tb_month;
  }
};

/// Returns whether the residency rule allows data in a country.
[[nodiscard]] bool may_hold_data(const CloudSpec& spec, const std::string& country, bool in_eu);

/// Lists the providers among which renting is chosen: `provider` and `also` if the plan names any, and otherwise all.
/// The first is `provider`, or its default.
[[nodiscard]] std::vector<std::string> allowed_providers(const CloudSpec& spec, const Catalog& catalog);

/// Lists the regions for which the catalogue has a provider's prices.
[[nodiscard]] std::vector<std::string> regions_of(const std::string& provider, const Catalog& catalog);

/// Lists the GPU models that a provider offers.
[[nodiscard]] std::vector<std::string> gpus_of(const std::string& provider, const Catalog& catalog);

/// Collects a provider's offers in the plan's region, or else in the region nearest the site. An instance with no price
/// there gets an estimate: its price in the nearest region that has one, scaled by the median price ratio of the two
/// regions. A residency rule allows no such estimates. Throws InputError if no offer is allowed.
[[nodiscard]] CloudMarket open_market(const CloudSpec& spec, const Site& site, const Catalog& catalog);

}  // namespace rackcast
