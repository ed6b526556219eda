#pragma once

#include "simcore/procurement/quotes.hpp"

namespace rackcast {

/// What became of a bid that was made a candidate. Amounts are in the plan's currency, without tax.
struct BidCandidate {
  std::string name;
  std::string tendered;  ///< the candidate that supplied what the response does not say
  std::string currency;
  bool is_new = true;                       ///< false if the plan already had this candidate
  Money quoted;                             ///< the sum of the prices that the bid states
  Money capital_cost;                       ///< of year 1
  std::vector<std::string> unpriced;        ///< the names of the parts that keep the catalogue's prices
  std::vector<std::string> unknown_models;  ///< the bidder's words for GPUs that match none in the catalogue
  bool has_shared_prices = false;           ///< a stated price for something else has changed the price of the nodes
  bool has_support_price = false;           ///< the bid prices support, which a candidate cannot state
};

/// Returns whether a file is a workbook, or a CSV file with the rows of the response form. Throws InputError.
[[nodiscard]] bool is_response_form(const std::filesystem::path& file);

/// Adds the system that a response form offers to the plan's candidates, at the bidder's prices, and the file to the
/// plan's quotes. By default, the `tendered` candidate is the one whose requirements are nearest to the answers. Throws
/// InputError, and then leaves the plan as it was.
BidCandidate add_bid_candidate(Plan& plan, const std::filesystem::path& response,
                               const std::optional<std::string>& tendered, const Catalog& base);

}  // namespace rackcast
