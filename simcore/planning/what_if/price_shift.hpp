#pragma once

#include "simcore/planning/comparison/cost_model.hpp"

// Carries a change of prices through the figures of a finished comparison.
namespace rackcast {

/// The prices of a changed plan, against those of the plan that was compared.
struct PriceShift {
  const CostModel& model;  ///< of the changed plan; it has no clouds
  double tariff_before = 0, tariff_after = 0;
  double hardware = 1, cloud = 1;  ///< the new prices, divided by the old ones

  [[nodiscard]] bool is_none() const { return tariff_before == tariff_after && hardware == 1 && cloud == 1; }
};

/// Adds `weight` times each of `more` to the item of the same name, year by year. Items that come to nothing go.
void add_items(std::vector<CostItem>& items, const std::vector<CostItem>& more, double weight = 1);

/// Returns the cash flow of renting everything from `provider`, at the new prices.
[[nodiscard]] std::vector<CostItem> shifted_rent(const PriceShift& shift, std::vector<CostItem> items,
                                                 const std::string& provider);

/// Reprices the option of renting everything: its items, totals and swings.
void shift_rent(const PriceShift& shift, RentResult& rent);

/// Reprices a fleet's items, totals, services and swings. `change` is that in what its `hardware` costs.
void shift_fleet(const PriceShift& shift, const Fleet& hardware, const std::vector<CostItem>& change,
                 CandidateResult& fleet);

/// Reprices a rented service.
void shift_service(const PriceShift& shift, ServiceResult& service);

/// Returns the part of a fleet's cloud spend that pays for instances, and not for storage or egress.
[[nodiscard]] double instance_share(const Plan& plan, const Horizon& horizon, const CandidateResult& fleet);

/// Returns what a renter's items pay for instances, with tax.
[[nodiscard]] double instance_cost(const std::vector<CostItem>& items, const Horizon& horizon);

}  // namespace rackcast
