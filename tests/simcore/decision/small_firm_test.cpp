// The advice that a firm with one server, or with one service, gets.
#include "hardware_db/support/text.hpp"
#include "simcore/economics/staffing.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/comparison/ranking.hpp"
#include "simcore/planning/comparison/starter.hpp"
#include "simcore/planning/comparison/verdict/rent_option.hpp"
#include "simcore/planning/plan/names/candidate_names.hpp"
#include "simcore/planning/plan/names/design_name.hpp"
#include "simcore/reports/findings/ranked_findings.hpp"
#include "simcore/reports/studies/suggestion_text.hpp"
#include "tests/simcore/verdict/priced_plans.hpp"

namespace rackcast::test {
namespace {

Plan swiss_plan(Answers answers) {
  answers.country = "CH";
  answers.currency = "CHF";
  return plan_from_answers(answers, catalog());
}

Plan llama_plan(bool data_stays, std::optional<double> budget) {
  ServiceSpec service = first_service();
  service.model = "llama-3-70b";
  service.users = 300;
  return swiss_plan(
      {.data_stays = data_stays, .budget = budget, .own_room = true, .service = service, .has_jobs = false});
}

Suggestions suggested_for(const Plan& plan, const Trace& trace = {}) {
  ForkingSimulator simulator;
  return suggest_designs(plan, trace, {}, catalog(), simulator);
}

}  // namespace

TEST_CASE("jobs burst just inside the shortest wait target, unless waiting has a price") {
  const auto [target, hours] = GENERATE(table<double, double>({{2, 1.5}, {4, 3}, {8, 7}, {24, 23}, {500, 48}}));
  Plan plan;
  CHECK(timely_burst_rule(plan).after_wait_hours == 4);
  plan.targets = {{1000}, {target}};
  CHECK(timely_burst_rule(plan).after_wait_hours == hours);
  CHECK(burst_rules_to_try(plan).back().after_wait_hours == std::min(4.0, hours));
  plan.finance.wait_cost_per_hour = 10;
  CHECK(timely_burst_rule(plan).after_wait_hours == std::min(4.0, hours));
}

TEST_CASE("a firm gets a late burst, a design without the cloud, and what its verdict rests on") {
  const Plan plan = swiss_plan({.growth = 0.2, .years = 4, .data_stays = true, .gpu_hours_per_month = 380});
  const Trace trace = load_workload(plan.workload);
  const Plan first = suggested_for(plan, trace).plan;
  CHECK(std::ranges::any_of(first.candidates, [](const Candidate& design) { return design.burst == BurstRule{23}; }));
  CHECK(std::ranges::any_of(first.candidates, [](const Candidate& design) { return !design.burst; }));
  for (const Candidate& design : first.candidates) CHECK(contains(design.name, "burst") == design.burst.has_value());

  const Comparison comparison = compared(first, trace);
  const auto count = [&](const Plan& asked, const std::string& code) {
    return std::ranges::count(ranked_findings(comparison, asked, catalog()), code, &RankedFinding::code);
  };
  CHECK(count(first, "cloud-list-price") == 1);
  CHECK(count(first, "residency-limits-providers") == 1);
  Plan settled = first;
  settled.cloud = {.discount = 0.1};
  CHECK(count(settled, "cloud-list-price") + count(settled, "residency-limits-providers") == 0);
}

TEST_CASE("a firm that needs the cloud still sees the nearest design without it") {
  const Plan plan = swiss_plan({.job_class = "mcmc",
                                .vram_gb = 80,
                                .growth = 0.2,
                                .years = 4,
                                .data_stays = true,
                                .gpu_hours_per_month = 380,
                                .budget = 80'000,
                                .wait_hours = 8,
                                .own_room = true});
  const Suggestions suggestions = suggested_for(plan, load_workload(plan.workload));
  CHECK(suggestions.needs_cloud);
  CHECK(suggestions.plan.candidates.front().burst == BurstRule{7});
  CHECK(must(suggestions.nearest_on_site).gpus == 2);
  CHECK_THAT(joined(describe_suggestions(suggestions).advice), Contains("Without the cloud, \"2 x H100-NVL"));
}

TEST_CASE("small servers need the same staff, and a cluster's staff follow the square root") {
  const auto [gpus, fte] = GENERATE(
      table<double, double>({{0, 0}, {0.4, 0.0884}, {1, 0.0884}, {4, 0.0884}, {6, 0.1692}, {8, 0.25}, {128, 1}}));
  CHECK(default_staff(gpus, catalog().rules) == Approx(fte).margin(1e-4));
}

TEST_CASE("one server costs the same in staff, half filled or full") {
  const int slots = GENERATE(2, 8);
  Plan plan = swiss_plan({});
  plan.candidates = {{"half", {{{.gpu = "L40S", .gpus_per_node = slots / 2, .gpu_slots = slots}}}},
                     {"full", {{{"L40S", slots}}}}};
  const Comparison comparison = compared(plan, steady(100, 1, 0.2, 1));
  const Money staff = amount_of(comparison.candidates[0].cost_items, CostKind::kStaff);
  CHECK(staff > Money{});
  CHECK(staff == amount_of(comparison.candidates[1].cost_items, CostKind::kStaff));
}

TEST_CASE("the name of one server reads as one, and keeps saying that it bursts", "[names]") {
  std::vector<Candidate> designs{
      {.cluster{{{.gpu = "H100-NVL", .gpus_per_node = 1, .gpu_slots = 2}}}, .burst = BurstRule{7}},
      {.cluster{{{.gpu = "H100-NVL", .gpus_per_node = 1, .gpu_slots = 2, .fill_year = 3}}}, .burst = BurstRule{7}}};
  for (Candidate& design : designs) design.name = design_name(design);
  shorten_design_names(designs);
  CHECK(designs[0].name == "1 x H100-NVL in one 2-slot server, burst after 7 h");
  CHECK(designs[1].name == "1 x H100-NVL in one server, filled to 2 GPUs in year 3, burst after 7 h");
  CHECK_FALSE(wrong_count_in_name({}, designs[1]));
  Candidate doubled = designs[0];
  doubled.cluster.nodes = {{"H100-NVL", 4, 2}};
  CHECK(name_after_change(designs[0], doubled) == "2 x 4 H100-NVL, burst after 7 h");
}

TEST_CASE("a service is changed to FP8 only if nothing else keeps the limits") {
  // 140 GB of weights and the KV cache take four cards of 94 GB, and half of that takes two.
  const Suggestions tight = suggested_for(llama_plan(true, 80'000));
  CHECK(tight.plan.services.at(0).precision == "fp8");
  CHECK(is_feasible(tight.designs.at(0)));
  CHECK_THAT(describe_suggestions(tight).precision_notice, Contains("is set to FP8") && Contains("quality"));

  const Suggestions roomy = suggested_for(llama_plan(true, {}));
  CHECK(roomy.plan.services.at(0).precision == kPublishedPrecision);
  CHECK(must(roomy.fp8).design.tco < roomy.designs.at(0).tco);
  CHECK_THAT(describe_suggestions(roomy).precision_notice, Contains("would do") && Contains("CHF"));

  Plan chosen = llama_plan(true, 80'000);
  chosen.services.at(0).precision = "bf16";
  CHECK_FALSE(suggested_for(chosen).fp8);
}

TEST_CASE("a verdict for an API leads with the API's price, and not with a server that is not bought") {
  const Plan plan = suggested_for(llama_plan(false, {})).plan;
  const Comparison comparison = compared(plan, {});
  REQUIRE(comparison.verdict.action == Advice::kApi);
  const std::vector<RankedFinding> findings = ranked_findings(comparison, plan, catalog());
  CHECK(findings.at(0).code == "api-price-and-volume");
  CHECK_THAT(findings.at(0).text, Contains("30% of the peak"));
  for (const RankedFinding& finding : findings) CHECK((finding.options.empty() || !finding.at_stake));
}

}  // namespace rackcast::test
