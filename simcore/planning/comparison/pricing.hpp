#pragma once

#include "simcore/planning/comparison/cloud_study.hpp"
#include "simcore/planning/comparison/compare.hpp"

namespace rackcast {

/// A candidate in one year: what it then is, and what that year's demand did on it.
struct CandidateYear {
  Cluster cluster;
  Simulated simulated;
  double demand_factor = 1;
  double spans = 1;  ///< how many times the trace goes into a whole year
};

/// Turns simulations into money. docs/money.md gives the rules.
struct Pricing {
  const Plan& plan;
  const Site& site;
  const Catalog& catalog;
  Horizon horizon;
  std::vector<CloudStudy> clouds;  ///< the plan's provider, and then the others that it asks about
  const Catalog& hardware;         ///< `catalog` with the profiles of the candidates
  const Catalog& recorded;         ///< and with those of the machine that the trace ran on

  /// Fills in all of `result` that is not simulated.
  void price(const Purchase& purchase, const std::vector<CandidateYear>& years, CandidateResult& result) const;
};

[[nodiscard]] Horizon horizon_of(const Plan& plan, const Catalog& catalog);

/// A price that its source dates before the same month of the year before `today`, or does not date at all.
[[nodiscard]] bool is_stale(const Provenance& provenance, const std::string& today);

}  // namespace rackcast
