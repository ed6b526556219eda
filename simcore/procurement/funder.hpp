#pragma once

#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/result.hpp"

namespace rackcast {

/// A funder's rules, as far as they bear on the sums. Amounts are in its own currency.
struct Funder {
  std::string name, as_of, source, currency;
  std::vector<std::string> eligible;  ///< categories of the bill of materials
  bool pays_depreciation = false;     ///< in place of the purchase
  double share = 1;                   ///< of the eligible cost
  std::optional<double> least_investment, most_investment, least_request, most_request;
  bool bars_recharging = false;  ///< what it paid for may not be depreciated in a recharge rate
  std::vector<std::string> notes;
};

/// A built-in one's file, to copy and change. Throws InputError.
[[nodiscard]] std::string funder_text(const std::string& id);
/// A built-in one, or else the file of that name. Throws InputError.
[[nodiscard]] Funder load_funder(const std::string& id_or_file, const Catalog& catalog);

/// Who pays what for a candidate.
struct GrantSums {
  Money investment;  ///< the eligible categories, with tax
  double grant_years = 0, book_years = 0, share = 0;
  Money eligible;
  std::optional<Money> ceiling;
  Money request;
  std::vector<Money> by_year;          ///< the request, at the start and in each year
  std::vector<std::string> conflicts;  ///< with the funder's limits
};

[[nodiscard]] GrantSums work_out_grant(const Plan& plan, const Funder& funder, const CandidateResult& candidate,
                                       const Catalog& catalog);

}  // namespace rackcast
