#pragma once

#include "hardware_db/support/amount.hpp"
#include "simcore/planning/plan/plan.hpp"

// Replaces a price or a default with the user's own figure. A key says which, as `BillLine::price_key` and
// `Assumption::path` give it:
//   site.pue                        a number in the plan
//   gpu:L40S, provider:AWS:core_hour  a price in the catalogue, by its kind and id, and its field if it has several
//   offer:AWS/p5.48xlarge/eu-west-1   the hourly price of an instance in a region, after any discount
//   nodes:1, storage:nfs-nvme       the price of one candidate's complete nodes, or of its storage
namespace rackcast {

/// Says what to ask the user for.
struct FigureTerms {
  std::string name;
  std::string unit;  ///< follows the number; for money it has no currency, as in "per kWh"
  bool is_money = false;
  bool is_share = false;      ///< it is typed and shown as a percentage
  bool keeps_source = false;  ///< the plan can record where the figure comes from
  std::string topic;          ///< as in `Assumption`; empty for a price in the catalogue or of a candidate
};

/// Returns nothing if no single number can replace the value with this key.
[[nodiscard]] std::optional<FigureTerms> terms_of_figure(const std::string& key);
/// Lists the keys of the plan's numbers that can replace a default.
[[nodiscard]] std::vector<std::string> plan_figure_keys();

/// Returns the figure that the plan gives for a key, with money in the plan's currency. `catalog` is from `catalog_of`.
[[nodiscard]] std::optional<Fact> own_figure(const Plan& plan, const std::string& key, const std::string& candidate,
                                             const Catalog& catalog);

struct TypedFigure {
  std::string key;
  std::string text;                      ///< such as "7400", "$2.95/h" or "3%"; money is without tax
  std::optional<std::string> candidate;  ///< for the keys of one candidate; by default the first
  DecimalMark mark = DecimalMark::kUnknown;
  Provenance provenance{"your own figure", "", "plan"};
};

/// Puts the figure into the plan. Throws InputError, without a place, and then leaves the plan as it was.
void use_own_figure(Plan& plan, const TypedFigure& figure, const Catalog& base);

}  // namespace rackcast
