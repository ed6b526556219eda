#pragma once

#include "hardware_db/cluster/bill_of_materials.hpp"
#include "hardware_db/cluster/racks.hpp"
#include "simcore/planning/plan/plan.hpp"

namespace rackcast {

namespace code {
/// The capital cost exceeds the budget. Arguments: currency, due (with tax), budget, tax_rate.
inline constexpr const char* kOverBudget = "over-budget";
}  // namespace code

/// What is known about a candidate without simulating it. The power, the racks and the findings allow for the GPUs
/// that later years add.
struct Purchase {
  Cluster cluster;  ///< as first bought
  std::vector<BillLine> bill;
  Watts nameplate;
  std::vector<Rack> racks;
  std::vector<std::string> violations;  ///< the texts of the findings that are violations; `narrate` fills it
  std::vector<Finding> findings;        ///< the violations, followed by the cluster's warnings
};

/// Prices a candidate's hardware, and checks it against the site's limits and the budget. `catalog` comes from
/// `catalog_of`, and must outlive the result. Throws InputError for a cluster that cannot be built.
[[nodiscard]] Purchase evaluate_purchase(const Plan& plan, const Candidate& candidate, const Catalog& catalog);

/// Returns the plan path of one of a candidate's keys, such as "candidates[2].storage", or of the candidate itself if
/// `key` is empty. Returns an empty path for a candidate that is not in the plan, such as a design from a search.
[[nodiscard]] std::string candidate_path(const Plan& plan, const std::string& candidate, const std::string& key = {});

}  // namespace rackcast
