#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hardware_db/catalog/catalog.hpp"

namespace rackcast {

/// The rules of a funder that decide how much can be requested. Amounts are in the funder's own currency.
struct Funder {
  std::string name, as_of, source, currency;
  std::vector<std::string> eligible;  ///< the categories of the bill of materials that it pays for
  bool pays_depreciation = false;     ///< it pays depreciation during the grant, rather than the purchase price
  double share = 1;                   ///< the fraction of the eligible cost that it pays
  std::optional<double> least_investment, most_investment, least_request, most_request;  ///< minimums and maximums
  bool bars_recharging = false;  ///< a recharge rate may not include depreciation of what it paid for
  std::vector<std::string> notes;
};

/// Returns the JSON file of a built-in funder, for the user to copy and edit. Throws InputError for an unknown id.
[[nodiscard]] std::string funder_text(const std::string& id);
/// Loads a built-in funder by its id, or a file if the name ends in ".json". Throws InputError.
[[nodiscard]] Funder load_funder(const std::string& id_or_file, const Catalog& catalog);

}  // namespace rackcast
