#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hardware_db/catalog/money.hpp"

namespace rackcast {

struct CostItem {
  std::string name;
  Money amount;
  std::vector<Money> by_year;  ///< at the start, and then in each year; they add up to `amount`
};

[[nodiscard]] Money total(const std::vector<CostItem>& items);
/// Of all items, at the start and in each year.
[[nodiscard]] std::vector<Money> yearly_totals(const std::vector<CostItem>& items);

/// The years of a plan, and what time and tax do to a price. Year 1 starts with the order.
struct Horizon {
  double years = 1;
  double discount_rate = 0, inflation = 0;
  double tax_rate = 0;  ///< that cannot be reclaimed; on all but staff

  /// The last may be a part of one.
  [[nodiscard]] int count() const;
  [[nodiscard]] double length(int year) const;
  /// How much of a year lies after `moment`, which is in years from the start.
  [[nodiscard]] double after(double moment, int year) const;
  /// Prices in a year against today's, which hold through year 1.
  [[nodiscard]] double index(int year) const;
  /// What is paid in a year for something that costs 1 today before tax.
  [[nodiscard]] double outlay(int year) const { return index(year) * (1 + tax_rate); }
};

/// Costs by item and year. Each is rounded once, where it enters, so that rows and columns add up exactly.
class CashFlow {
 public:
  explicit CashFlow(const Horizon& horizon) : horizon_(horizon) {}

  /// At today's prices. Year 0 is the start.
  void pay(const std::string& item, int year, double amount, bool taxed = true);
  /// As it stands, with no inflation and no tax.
  void book(const std::string& item, int year, Money amount);

  /// In the order in which they came, and then the tax. Items of nothing are left out.
  [[nodiscard]] std::vector<CostItem> items() const;

 private:
  Horizon horizon_;
  std::vector<CostItem> items_;
  std::vector<Money> taxed_ = std::vector<Money>(static_cast<std::size_t>(horizon_.count()) + 1);
};

/// With each year's costs at its end.
[[nodiscard]] Money net_present_value(const std::vector<Money>& by_year, const Horizon& horizon);

/// From when on owning has cost no more than renting, with each year's costs spread over it. Nothing where that is not
/// so at the end.
[[nodiscard]] std::optional<double> payback_months(const std::vector<Money>& own, const std::vector<Money>& rent,
                                                   const Horizon& horizon);

}  // namespace rackcast
