#pragma once

#include <string>
#include <vector>

#include "hardware_db/catalog/money.hpp"
#include "hardware_db/cluster/site.hpp"

namespace rackcast {

// The values of `BillLine::category`. They identify cost items in JSON, so they never change.
inline constexpr const char* kServersCategory = "Servers";
inline constexpr const char* kNetworkCategory = "Network";
inline constexpr const char* kStorageCategory = "Storage";
inline constexpr const char* kRacksAndCoolingCategory = "Racks and cooling";
inline constexpr const char* kLaterGpusCategory = "Later GPUs";

/// One line of a bill of materials.
struct BillLine {
  std::string category;
  std::string item;
  double quantity = 0;
  Money unit_price;
  Money amount;  ///< quantity times unit price
  Money low;     ///< the amount at the low end of the price range; `high` is at the other end
  Money high;
  Provenance provenance;
  Money owned_value;      ///< the value of equipment that is already owned; the amounts above are then zero
  int year = 1;           ///< ordered at the start of this year
  std::string price_key;  ///< names the value that a quote would replace; empty if no single value sets the price
};

/// Lists the parts of a cluster that is bought at once, by category, in the site's currency and without tax. Racks and
/// cooling are sized for `cluster` as given, so pass it with any later GPUs installed. For an extension, use `Fleet`.
[[nodiscard]] std::vector<BillLine> bill_of_materials(const Cluster& cluster, const Site& site, const Catalog& catalog);

/// Lists the GPUs that are bought for empty slots at the start of `year`.
[[nodiscard]] std::vector<BillLine> bill_for_slots(const Cluster& cluster, int year, const Site& site,
                                                   const Catalog& catalog);

/// Adds up one column of a bill.
[[nodiscard]] Money total(const std::vector<BillLine>& bill, Money BillLine::* column = &BillLine::amount);

}  // namespace rackcast
