#include "simcore/procurement/bid_cost.hpp"

#include <algorithm>

namespace rackcast {
namespace {

/// Estimates a part that a bid leaves unpriced. `hardware` is the sum of the parts before it.
Money estimated_price(const PricedPart& part, Money hardware, const std::vector<CostItem>& simulated,
                      const BidTerms& terms) {
  if (part.kind == CostKind::kOther)
    return terms.highest_installation > Money{} ? terms.highest_installation : hardware * kDefaultInstallationShare;
  const CostItem* item = find_cost(simulated, part.kind);
  return item == nullptr ? Money{} : item->by_year.front();
}

}  // namespace

OfferedPrices offered_prices(const Quote& quote, const std::string& currency, const Catalog& catalog) {
  OfferedPrices offer;
  for (const PricedPart& part : priced_parts()) offer.parts.push_back(quote.price(part.key, currency, catalog));
  offer.support_per_year = quote.price(kSupportKey, currency, catalog);
  offer.warranty_years = quote.number("service.warranty", "years").value_or(0);
  return offer;
}

BidCost price_bid(const OfferedPrices& offer, const std::vector<CostItem>& simulated, const BidTerms& terms) {
  BidCost cost;
  for (const PricedPart& part : priced_parts()) {
    const std::optional<Money> stated = offer.parts.at(cost.parts.size());
    const Money price = stated.value_or(estimated_price(part, cost.purchase, simulated, terms));
    if (!stated && price > Money{}) cost.estimated.emplace_back(part.key);
    cost.parts.push_back(price);
    cost.purchase += price;
  }

  const double years_after_warranty = std::max(0.0, terms.years - terms.lead_months / 12 - offer.warranty_years);
  if (!offer.support_per_year && years_after_warranty > 0) cost.estimated.emplace_back(kSupportKey);
  cost.support = offer.support_per_year.value_or(cost.purchase * terms.support_share) * years_after_warranty;

  for (const CostItem& item : simulated) {
    // Later orders of these parts are outside the tender.
    const bool is_part =
        item.kind != CostKind::kOther && std::ranges::count(priced_parts(), item.kind, &PricedPart::kind) > 0;
    if (!is_part && item.kind != CostKind::kSupport && item.kind != CostKind::kTax && item.amount > Money{})
      cost.running += item.amount - item.by_year.front();
  }
  const Money before_tax = cost.purchase + cost.support + cost.running;
  cost.tax = (before_tax - amount_of(simulated, CostKind::kStaff)) * terms.tax_rate;
  cost.total = before_tax + cost.tax;
  return cost;
}

}  // namespace rackcast
