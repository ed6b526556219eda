#include "simcore/compat/procurement.hpp"

namespace rackcast {

GrantSums work_out_grant(const Plan& plan, const Funder& funder, const CandidateResult& candidate,
                         const Catalog& catalog) {
  GrantSums grant = evaluate_grant(plan, funder, candidate, catalog);
  narrate(grant);
  return grant;
}

Requirements requirements_of(const Plan& plan, const Candidate& candidate, const Catalog& catalog) {
  Requirements requirements = draft_requirements(plan, candidate, catalog);
  narrate(requirements);
  return requirements;
}

}  // namespace rackcast
