#include "simcore/compat/uncertainty.hpp"

#include <regex>

#include "simcore/engine/forking_simulator.hpp"
#include "tests/support/helpers.hpp"
#include "workloads/synthesis/resample.hpp"

namespace rackcast::test {
namespace {

Plan one_node(double gpu_hours, const UncertaintySpec& spreads, int days = 56) {
  Plan plan{.years = 2,
            .workload{.recorded_on{"A100-SXM-80"}},
            .scheduler{.policy = PolicyKind::kEasy},
            .uncertainty = spreads};
  plan.workload.generate = {.gpu_hours_per_month = gpu_hours, .groups{{"lab", "llm-finetune", 1, 12, 2}}};
  plan.workload.generate->days = days;
  plan.candidates = {{"one", {{{"H100-SXM", 8, 1}}}}};
  return plan;
}

Comparison weighed(const Plan& plan, int draws) {
  ForkingSimulator simulator;
  const Trace trace = load_workload(plan.workload);
  Comparison comparison = compare(plan, trace, Catalog::built_in(), simulator);
  if (draws > 0) add_uncertainty(comparison, draws, plan, trace, Catalog::built_in(), simulator);
  return comparison;
}

}  // namespace

TEST_CASE("a redrawn trace keeps its span, and in the mean its work") {
  const Trace trace = load_workload(one_node(3000, {}).workload);
  double sum = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Trace drawn = trace;
    redraw(drawn, seed);
    CHECK(drawn.span() == trace.span());
    CHECK(audit(drawn).gpu_hours != audit(trace).gpu_hours);
    sum += must(audit(drawn).gpu_hours);
  }
  CHECK(sum / 100 == Approx(must(audit(trace).gpu_hours)).epsilon(0.04));
}

TEST_CASE("equal candidates get equal draws, and the chances add up") {
  Plan plan = one_node(5000, {});
  plan.candidates.push_back({"twin", plan.candidates.front().cluster});
  const Uncertainty found = must(weighed(plan, 8).uncertainty);
  const CandidateRange& one = found.candidates.at(0);
  const CandidateRange& twin = found.candidates.at(1);
  CHECK((one.tco.p10 < one.tco.p50 && one.tco.p50 < one.tco.p90 && one.mean_wait.p10 < one.mean_wait.p90));
  CHECK(std::tie(one.tco.p10, one.tco.p90, one.mean_wait.p90) ==
        std::tie(twin.tco.p10, twin.tco.p90, twin.mean_wait.p90));
  CHECK(one.chance_best + twin.chance_best + found.chance_renting == Approx(1));
}

TEST_CASE("a spread is the distance from the median to P90") {
  Plan plan = one_node(20, {0, 0, 0, 0, 0.25}, 7);  // so few jobs that the idle draw is all
  plan.site.electricity_per_kwh = 10'000;           // so that energy is all of the cost
  const Band tco = must(weighed(plan, 200).uncertainty).candidates.at(0).tco;
  CHECK(tco.p90 / tco.p50 == Approx(1.25).margin(0.06));
  CHECK(tco.p50 / tco.p10 == Approx(1.25).margin(0.06));
}

TEST_CASE("doubt about speed-ups leaves the recorded GPU alone, and a quote stays as quoted") {
  Plan plan = one_node(2000, {});
  plan.candidates = {{"same", {{{"A100-SXM-80", 8, 1}}}}, {"new", {{{.gpu = "H100-SXM", .price = 200'000}}}}};
  const Trace trace = load_workload(plan.workload);
  const Scenarios scenarios(plan, trace, Catalog::built_in());
  ForkingSimulator simulator;
  const auto planned = weighed(plan, 0).candidates;
  const auto faster = scenarios.shifted({Input::kSpeedUps, 1}, simulator).candidates;
  CHECK(faster[0].busy_gpu_hours == Approx(planned[0].busy_gpu_hours));
  const double speed_up = planned[0].busy_gpu_hours / planned[1].busy_gpu_hours;
  CHECK(faster[0].busy_gpu_hours / faster[1].busy_gpu_hours == Approx(std::pow(speed_up, 1.3)).epsilon(0.02));
  const auto dearer = scenarios.shifted({Input::kHardwarePrices, 1}, simulator).candidates;
  CHECK(dearer[0].bill_of_materials[0].amount.amount() ==
        Approx(1.15 * planned[0].bill_of_materials[0].amount.amount()));
  CHECK(dearer[1].bill_of_materials[0].amount == Money(200'000));
}

TEST_CASE("the change that is said to flip the decision is the cloud's break-even") {
  Plan plan = one_node(6000, {0, 0, 1, 0, 0});
  const Comparison comparison = weighed(plan, 5);
  const double break_even = must(comparison.candidates[0].break_even_cloud_factor);
  const std::string summary = joined(must(comparison.uncertainty).summary);
  std::smatch change;
  REQUIRE(std::regex_search(summary, change, std::regex("cloud prices (\\d+)% (higher|lower)")));
  CHECK(1 + std::stod(change[1]) / (change[2] == "higher" ? 100 : -100) == Approx(break_even).epsilon(0.05));
}

}  // namespace rackcast::test
