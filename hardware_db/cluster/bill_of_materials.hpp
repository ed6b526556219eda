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
  Money low;     ///< the amount at the low and the high end of the sources' prices
  Money high;
  Provenance provenance;
  Money owned_value;  ///< of what is there already, whose amounts are then zero
};

/// Everything to buy at first, with racks and cooling for the cluster as it is given. In the site's currency and
/// without tax, with the lines of one category together.
[[nodiscard]] std::vector<BillLine> bill_of_materials(const Cluster& cluster, const Site& site, const Catalog& catalog);

/// The GPUs that go into empty slots at the start of a year.
[[nodiscard]] std::vector<BillLine> bill_for_slots(const Cluster& cluster, int year, const Site& site,
                                                   const Catalog& catalog);

/// The sum of one column of a bill.
[[nodiscard]] Money total(const std::vector<BillLine>& bill, Money BillLine::* column = &BillLine::amount);

}  // namespace rackcast
