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

TEST_CASE("a token purchase does not spare a site the staff for the work that it rents") {
  // The jobs keep 160 GPUs busy, and need more GPUs each than the one that is bought.
  Plan plan = plan_for("llm-finetune", {{"One card", {{{"L4", 1, 1}}}}});
  plan.candidates.front().burst = BurstRule{};
  const Comparison comparison = compared(plan, steady(2000, 8, 10, 0.5));
  const RentResult rent = must(comparison.rent);
  REQUIRE(comparison.candidates.front().by_year.front().cloud_share > 0.99);
  CHECK(amount_of(comparison.candidates.front().cost_items, CostKind::kStaff).amount() ==
        Approx(amount_of(rent.items, CostKind::kStaff).amount()).epsilon(0.01));
  CHECK(comparison.verdict.action != Advice::kBuy);
}

}  // namespace rackcast::test
