#include "tests/simcore/plans.hpp"

namespace rackcast::test {

TEST_CASE("a fleet that bursts rents its excess work, also if the trace ends before any job has waited long enough") {
  // Two days of three times the work that the node can do. No job waits the 200 hours of the rule.
  Plan plan = plan_for("llm-finetune", {cluster("One node", 1)});
  rent_by_the_second(plan);
  plan.candidates.front().burst = BurstRule{200};
  const CandidateResult result = only(plan, steady(144, 8, 1, 1.0 / 3));
  REQUIRE(result.jobs_burst == 0);
  CHECK(result.by_year.front().cloud_share == Approx(2.0 / 3).margin(0.02));
  CHECK(result.cloud_spend > result.cloud_cost * 0.5);
}

}  // namespace rackcast::test
