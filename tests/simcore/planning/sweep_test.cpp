#include "simcore/compat/sweep.hpp"

#include "simcore/engine/forking_simulator.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {

TEST_CASE("a value can be set at any place of a plan") {
  const Catalog& catalog = Catalog::built_in();
  const Plan plan = with_values(example_plan(catalog),
                                {{"candidates[*].nodes[0].count", "7"},
                                 {"candidates[1].name", "12"},
                                 {"site.pue", "1.2"},
                                 {"budget", "null"},
                                 {"today.nodes", "3"},
                                 {"site.country", "CH"}},
                                catalog);
  CHECK(plan.candidates[3].cluster.nodes[0].count == 7);
  CHECK(plan.candidates[2].cluster.nodes[1].count == 4);
  CHECK(plan.candidates[1].name == "12");
  CHECK((plan.site.pue == 1.2 && !plan.budget && must(plan.today).nodes == 3 && plan.site.country == "CH"));
  CHECK_THROWS_WITH(with_values(plan, {{"site.colling", "air"}}, catalog), Contains("Did you mean cooling?"));
  CHECK_THROWS_WITH(with_values(plan, {{"candidates[4].name", "a"}}, catalog), Contains("Give 0 to 3"));
  CHECK_THROWS_WITH(with_values(plan, {{"candidates[0", "a"}}, catalog), Contains("no place in a plan"));
}

TEST_CASE("a sweep has a row for each combination, in order, and one that cannot be built says why") {
  Plan plan = example_plan(Catalog::built_in(), "small-firm");
  plan.candidates.resize(1);
  plan.candidates.front().name = "=1+1";
  Sweep sweep(plan, {"candidates[0].nodes[0].gpus_per_node=1,3", "workload.growth=-0.1..0.1:0.1"}, Catalog::built_in());
  ForkingSimulator simulator;
  const SweepTable table = sweep.run(0, sweep.points(), simulator);
  REQUIRE(table.rows.size() == 6);
  plan.workload.growth = 0.1;
  const auto tco = static_cast<std::size_t>(std::ranges::find(table.columns, "tco") - table.columns.begin());
  CHECK(std::stod(table.rows[2].at(tco)) ==
        compare(plan, load_workload(plan.workload), Catalog::built_in(), simulator).candidates[0].tco.amount());
  CHECK_THAT(table.rows[3].back(), Contains("gpu_slots"));
  CHECK_THAT(to_csv(table), Contains("\n1,-0.1,\"'=1+1\",") && Contains("\n1,0,\"'=1+1\","));
  CHECK_THROWS_WITH(Sweep(plan, {"years=1..1000", "budget=1..1000"}, Catalog::built_in()), Contains("over 100,000"));
}

}  // namespace rackcast::test
