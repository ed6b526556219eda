#pragma once

#include "simcore/planning/results/result.hpp"
#include "simcore/procurement/quotes.hpp"

namespace rackcast {

/// The cost of installation as a fraction of the hardware, if no bidder prices it. This is Rackcast's estimate.
inline constexpr double kDefaultInstallationShare = 0.03;

/// The prices that a bidder states, in the plan's currency and without tax.
struct OfferedPrices {
  std::vector<std::optional<Money>> parts;  ///< in the order of `priced_parts`; absent where the bidder gives none
  std::optional<Money> support_per_year;    ///< for each year after the warranty
  double warranty_years = 0;
};

/// Reads the prices of a quote, and converts them to `currency`. Throws InputError for an answer that is unclear.
[[nodiscard]] OfferedPrices offered_prices(const Quote& quote, const std::string& currency, const Catalog& catalog);

/// The terms on which all bids of a tender are priced.
struct BidTerms {
  double years = 0;  ///< the service life, from the order
  double lead_months = 0;
  double tax_rate = 0;
  double support_share = 0;    ///< yearly support as a fraction of the purchase, for a bid that states none
  Money highest_installation;  ///< the highest price that any bid states for installation; zero if none does
};

/// The like-for-like cost of a bid over the service life, undiscounted and with no residual value.
struct BidCost {
  std::vector<Money> parts;  ///< in the order of `priced_parts`
  Money purchase;            ///< the sum of the parts
  Money support, running, tax, total;
  std::vector<std::string> estimated;  ///< the response keys of the prices that had to be estimated
};

/// Prices a bid on the tender's full scope. `simulated` is the cash flow of the offered design at catalogue prices. It
/// gives the running costs, and the price of any hardware that the bid leaves unpriced.
[[nodiscard]] BidCost price_bid(const OfferedPrices& offer, const std::vector<CostItem>& simulated,
                                const BidTerms& terms);

}  // namespace rackcast
