#pragma once

#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/result.hpp"
#include "simcore/simulator.hpp"

namespace rackcast {

/// Replays the trace on each of the plan's candidates, for each year in which either changes, and prices owning against
/// renting. A candidate whose simulation fails carries the reason, and the others are unharmed. Throws InputError for a
/// plan that cannot be compared.
[[nodiscard]] Comparison compare(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                                 const Progress& progress = {});

/// The same, but a plan that names profiles is not run again without them to show what they change.
[[nodiscard]] Comparison compare_once(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                                      const Progress& progress = {});

/// What can be said of a candidate without simulating it.
struct Purchase {
  Cluster cluster;  ///< as first bought
  std::vector<BillLine> bill;
  Watts nameplate;  ///< this, the racks and the limits are with every slot filled that will be
  std::vector<Rack> racks;
  std::vector<std::string> violations;
};

/// `catalog` is that of `catalog_of`, and must outlive the result.
[[nodiscard]] Purchase price_purchase(const Plan& plan, const Candidate& candidate, const Catalog& catalog);

/// Ranks the candidates, and says in a few sentences what to do and why.
void recommend(Comparison& comparison);
/// The last of those sentences, which say what the answer rests on.
[[nodiscard]] std::vector<std::string> reservations(const Comparison& comparison);

/// Why a candidate has no rank, in a few words. Empty for one that has.
[[nodiscard]] std::string disqualification(const CandidateResult& candidate);

}  // namespace rackcast
