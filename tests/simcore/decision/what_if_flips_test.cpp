#include <cmath>

#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/what_if/what_if_study.hpp"
#include "simcore/reports/decision/what_if_text.hpp"
#include "tests/simcore/decision/what_if_plans.hpp"

namespace rackcast::test {
namespace {

using enum WhatIfInput;

std::vector<WhatIfControl> searched_controls(const Plan& plan, const Trace& trace) {
  ForkingSimulator simulator;
  return search_what_ifs(plan, read_back(plan, trace), 0, trace, catalog(), simulator);
}

}  // namespace

TEST_CASE("prices flip the verdict where owning and renting cost the same") {
  const Plan plan = node_or_instance(700'000, 50);
  const Comparison result = read_back(plan, filling_nodes(0.5));
  REQUIRE(result.verdict.action == Advice::kBuy);
  const double capex = result.candidates[0].capex.amount();
  const double rent = 0.5 * 50 * 8760 * 5;
  const auto controls = what_if_controls(plan, result, 0, catalog());

  const Flip dearer = must(control_for(kHardwarePrices, controls).above);
  CHECK(dearer.action == Advice::kRent);
  CHECK(dearer.value == Approx(std::ceil(100 * rent / capex) / 100));
  CHECK_FALSE(control_for(kHardwarePrices, controls).below);
  CHECK(must(control_for(kCloudPrices, controls).below).value == Approx(std::floor(1000 * capex / rent) / 1000));
}

TEST_CASE("a limit that is not set flips the verdict just under what the winner needs") {
  Plan plan = plan_for("mcmc", {cluster("two", 2)});
  const Comparison result = read_back(plan, one_and_a_half_nodes());
  const auto controls = what_if_controls(plan, result, 0, catalog());
  const CandidateResult& two = result.candidates[0];
  for (const auto& [input, needed] : {std::pair{kBudget, two.capex.amount()}, {kRoomPower, two.max_it_kw}}) {
    const WhatIfControl control = control_for(input, controls);
    CHECK_FALSE(control.value);
    CHECK_FALSE(control.above);
    CHECK(must(control.below).value < needed);
    CHECK(must(control.below).value > 0.99 * needed);
  }
}

TEST_CASE("every range holds its value in round steps that a plan accepts, in any currency") {
  Plan plan = example_plan(catalog(), "small-firm");
  plan.currency = GENERATE("CHF", "IDR");
  if (GENERATE(false, true)) {
    for (const WhatIfInput input : {kRoomPower, kWaitTarget, kHardwarePrices, kCloudPrices})
      set_what_if(plan, input, what_if_bounds(input).least, 0);
  }
  const auto controls = what_if_controls(plan, read_back(plan, load_workload(plan.workload)), 0, catalog());
  CHECK(controls.size() == 8);
  for (const WhatIfControl& control : controls) {
    CAPTURE(key_of(control.input));
    CHECK(control.least <= control.value.value_or(control.least));
    CHECK(control.most >= control.value.value_or(control.most));
    CHECK((control.most - control.least) / control.step >= 3);
    CHECK((control.most - control.least) / control.step <= 202);
    CHECK(std::remainder(10, control.step / std::pow(10, std::floor(std::log10(control.step)))) ==
          Approx(0).margin(1e-9));
    for (const double end : {control.least, control.most})
      CHECK_NOTHROW(parse_plan(to_json_text(with_what_if(plan, control.input, end), {}), "plan", {}, catalog()));
  }
}

TEST_CASE("a plan with only a service has no control for growth or waits") {
  const Plan plan = service_plan(2);
  std::vector<WhatIfInput> inputs;
  for (const WhatIfControl& control : searched_controls(plan, {})) inputs.push_back(control.input);
  CHECK(inputs == std::vector{kBudget, kRoomPower, kNodes, kElectricity, kHardwarePrices, kCloudPrices});
}

TEST_CASE("a full comparison has flipped at each flip of growth, and not one step before") {
  const Plan plan = example_plan(catalog(), "small-firm");
  const Trace trace = load_workload(plan.workload);
  const Verdict planned = compared(plan, trace).verdict;
  const WhatIfControl growth = control_for(kGrowth, searched_controls(plan, trace));
  for (const auto& [flip, step] : {std::pair{must(growth.below), -0.01}, {must(growth.above), 0.01}}) {
    const Verdict there = compared(with_what_if(plan, kGrowth, flip.value), trace).verdict;
    CHECK(there.action == flip.action);
    CHECK(there.candidate == flip.candidate);
    CHECK(there.candidate != planned.candidate);
    CHECK(compared(with_what_if(plan, kGrowth, flip.value - step), trace).verdict.candidate == planned.candidate);
  }
}

TEST_CASE("the search finds the one node count at which a candidate wins, and a new name is no flip") {
  // The work needs two nodes. The rival has three, and wins a tie because it comes first.
  Plan plan = plan_for("mcmc", {cluster("rival", 3), cluster("64 H100", 8)});
  plan.cloud.price_factor = 10;
  ForkingSimulator simulator;
  const auto nodes_of = [&](const Plan& each) {
    const Trace trace = one_and_a_half_nodes();
    return control_for(kNodes, search_what_ifs(each, read_back(each, trace), 1, trace, catalog(), simulator));
  };
  const Flip wins = must(nodes_of(plan).below);
  CHECK(wins.value == 2);
  CHECK(wins.candidate == "16 H100");

  plan.candidates[0] = cluster("rival", 6);
  set_what_if(plan, kNodes, 3, 1);
  const WhatIfControl winner = nodes_of(plan);
  CHECK(must(winner.below).value == 1);
  CHECK(must(winner.above).value == 6);
}

TEST_CASE("restoring what-ifs undoes all eight, and keeps other edits") {
  const Plan pinned = example_plan(catalog(), GENERATE("faculty", "refresh"));
  Plan plan = pinned;
  const bool removes_limits = GENERATE(false, true);
  for (std::size_t each = 0; each < kWhatIfKeys.size(); ++each) {
    const auto input = static_cast<WhatIfInput>(each);
    set_what_if(plan, input, removes_limits ? std::nullopt : std::optional(input == kNodes ? 7 : 0.7), 0);
  }
  CHECK(budget_through(plan, 1) == (removes_limits ? std::nullopt : std::optional(0.7)));
  plan.years = 2;
  restore_what_ifs(plan, pinned);
  CHECK(plan.years == 2);
  plan.years = pinned.years;
  CHECK(plan == pinned);
}

TEST_CASE("a what-if value reads back from its text") {
  const auto [input, value, text] = GENERATE(table<WhatIfInput, double, std::string>({{kBudget, 1.21e6, "1.21M"},
                                                                                      {kBudget, 192e9, "192B"},
                                                                                      {kBudget, 1.5e12, "1.50T"},
                                                                                      {kRoomPower, 60, "60 kW"},
                                                                                      {kRoomPower, 12'500, "12.5 MW"},
                                                                                      {kWaitTarget, 0.25, "0.25 h"},
                                                                                      {kGrowth, -0.05, "-5%"},
                                                                                      {kNodes, 1200, "1200"},
                                                                                      {kElectricity, 0.125, "0.125"},
                                                                                      {kElectricity, 1075, "1075"},
                                                                                      {kCloudPrices, 0.85, "85%"}}));
  CHECK(what_if_value_text(input, value, "EUR") == text);
  CHECK(must(read_what_if_value(input, text, "EUR", DecimalMark::kUnknown)) == Approx(value));
}

TEST_CASE("a typed what-if is refused where it could be misread or no plan could hold it") {
  const auto read = [](WhatIfInput input, const char* text) {
    return read_what_if_value(input, text, "EUR", DecimalMark::kPoint);
  };
  CHECK(read(kGrowth, "20") == 0.2);
  CHECK(read(kWaitTarget, "30 min") == 0.5);
  CHECK_FALSE(read(kBudget, "None"));
  CHECK_THROWS_WITH(read(kGrowth, "0.2"), Contains("Write 20% or 0.2%"));
  CHECK_THROWS_WITH(read(kCloudPrices, "1.2"), Contains("Write 120% or 1.2%"));
  CHECK_THROWS_WITH(read(kGrowth, "300%"), Contains("from -50% to 200%"));
  CHECK_THROWS_WITH(read(kNodes, "2.5"), Contains("whole number"));
  CHECK_THROWS_WITH(read(kBudget, "USD 1M"), Contains("in EUR"));
}

TEST_CASE("the text of a control names the verdict on each side, and how far it was searched") {
  WhatIfControl control{.input = kGrowth, .value = 0.1, .least = -0.2, .most = 0.5, .is_searched = true};
  control.searched_most = 0.35;
  CHECK(flip_text(control, "EUR") == "The verdict holds from -20% a year to 35% a year.");
  control.below = {0.02, Advice::kRent};
  control.above = {0.18, Advice::kBuy, "large"};
  CHECK(
      flip_text(control, "EUR") ==
      "If it falls to 2% a year, the verdict is to rent. If it rises to 18% a year, the verdict is to buy \"large\".");
}

TEST_CASE("the differences list the changed inputs, and follow a candidate that is renamed") {
  using RowCells = std::vector<std::string>;
  Plan pinned = node_or_instance(200'000, 50);
  pinned.candidates[0].name = "8 H100";
  const Comparison before = compared(pinned, filling_nodes(0.5));
  const auto differences = [&](const Plan& plan) {
    return difference_table(before, pinned, compared(plan, filling_nodes(0.5)), plan, catalog());
  };
  const TextTable larger = differences(with_what_if(pinned, kNodes, 2));
  CHECK(row_named(larger, "Nodes of 16 H100") == RowCells{"1", "2", "+1"});
  CHECK(row_named(larger, "Verdict") == RowCells{"Buy: 8 H100", "Buy: 16 H100", "same"});
  CHECK(row_named(larger, "Other settings").empty());

  const TextTable cheaper = differences(with_what_if(pinned, kCloudPrices, 0.1));
  CHECK(cheaper.rows.at(0) == RowCells{"Cloud prices", "100%", "10%", "-90%"});
  CHECK(row_named(cheaper, "Verdict") == RowCells{"Buy: 8 H100", "Rent", "flips"});
  CHECK(row_named(cheaper, "Cost: 8 H100").at(2) == "same");
}

}  // namespace rackcast::test
