#include "simcore/reports/findings/ranked_findings.hpp"

#include <algorithm>

#include "hardware_db/support/files.hpp"
#include "simcore/planning/what_if/what_if.hpp"
#include "simcore/reports/comparison_text.hpp"
#include "simcore/reports/findings/finding_kinds.hpp"
#include "simcore/reports/findings/plan_labels.hpp"
#include "simcore/reports/fleet_report.hpp"
#include "tests/simcore/finding_examples.hpp"
#include "tests/simcore/verdict/priced_plans.hpp"

namespace rackcast::test {
namespace {

/// Returns a plan with a node for each price. Renting the work of `filling_nodes(0.5)` costs USD 219,000.
Plan nodes_priced_at(const std::vector<double>& prices) {
  Plan plan = node_or_instance(1, 10);
  const Candidate node = plan.candidates.front();
  plan.candidates.clear();
  for (const double price : prices) {
    Candidate& candidate = plan.candidates.emplace_back(node);
    candidate.name = fmt::format("for {}", price);
    candidate.cluster.nodes.front().price = price;
  }
  return plan;
}

std::optional<double> stake_in(const std::vector<Finding>& findings, const char* code) {
  const Finding* finding = find_code(findings, code);
  if (finding == nullptr) throw std::logic_error(fmt::format("there is no finding {}", code));
  return finding->at_stake;
}

std::vector<std::string> ranked_codes(const std::vector<RankedFinding>& findings) {
  std::vector<std::string> codes(findings.size());
  std::ranges::transform(findings, codes.begin(), &RankedFinding::code);
  return codes;
}

RankedFinding only_one(const std::vector<RankedFinding>& findings, const char* code) {
  REQUIRE(std::ranges::count(findings, code, &RankedFinding::code) == 1);
  return *std::ranges::find(findings, code, &RankedFinding::code);
}

}  // namespace

TEST_CASE("a broken limit puts at stake the saving that it blocks, and nothing for an option that loses anyway") {
  Plan plan = nodes_priced_at({300'000, 150'000, 100'000});
  plan.budget = 50'000;
  const Comparison result = compared(plan, filling_nodes(0.5));
  CHECK(stake_in(result.candidates[0].findings, "over-budget") == 0);
  CHECK(must(stake_in(result.candidates[1].findings, "over-budget")) == Approx(219'000 - 150'000));
  CHECK(must(stake_in(result.candidates[2].findings, "over-budget")) == Approx(219'000 - 100'000));
  CHECK(from_json_text<Comparison>(to_json_text(result)).candidates[2].findings == result.candidates[2].findings);

  const RankedFinding first = ranked_findings(result, plan, catalog()).at(0);
  CHECK(first.code == "over-budget");
  CHECK(first.severity == Severity::kViolation);
  CHECK(must(first.at_stake).amount() == Approx(119'000));
  CHECK(first.options == std::vector<std::string>{"for 100000", "for 150000", "for 300000"});
  CHECK_THAT(first.text, Contains("USD 119,000 less") && Contains(R"(also concerns "for 150000" and "for 300000")"));
  CHECK(first.path == "budget");
  CHECK(must(first.fix).label == "Raise the budget to USD 100,000");
}

TEST_CASE("the money at stake follows a what-if that needs no replay") {
  Plan plan = nodes_priced_at({100'000});
  plan.budget = 120'000;
  Plan dearer = plan;
  dearer.finance.hardware_price_factor = 1.5;
  Comparison result = must(preview(compared(plan, filling_nodes(0.5)), plan, dearer, catalog()));
  narrate(result);
  CHECK(must(stake_in(result.candidates[0].findings, "over-budget")) == Approx(219'000 - 150'000));
  CHECK(must(ranked_findings(result, dearer, catalog()).at(0).fix).label == "Raise the budget to USD 150,000");
}

TEST_CASE("an old price puts at stake the money that rests on it times its spread") {
  Plan plan = nodes_priced_at({100'000});
  plan.as_of = "2099-01-01";
  plan.site.electricity_per_kwh.reset();
  plan.uncertainty.tariff = 0.25;
  const Comparison result = compared(plan, filling_nodes(0.5));
  const double energy = amount_of(result.candidates[0].cost_items, CostKind::kEnergy).amount();
  REQUIRE(energy > 0);
  CHECK(must(stake_in(result.findings, "stale-prices")) == Approx(0.25 * energy));
  CHECK(only_one(ranked_findings(result, plan, catalog()), "stale-prices").path == "site.electricity_per_kwh");

  plan = plan_for("mcmc", {cluster("one", 1)});
  plan.as_of = "2099-01-01";
  plan.uncertainty = {0, 0.2, 0, 0, 0};
  const Comparison unquoted = compared(plan, filling_nodes(0.5));
  double dated = 0;
  for (const BillLine& line : unquoted.candidates[0].bill_of_materials)
    dated += line.provenance.as_of.empty() ? 0 : line.amount.amount();
  CHECK(must(stake_in(unquoted.findings, "stale-prices")) == Approx(0.2 * dated));
  CHECK(must(stake_in(unquoted.candidates[0].findings, "stale-purchase-prices")) == Approx(0.2 * dated));
  const auto codes = ranked_codes(ranked_findings(unquoted, plan, catalog()));
  CHECK(std::ranges::count(codes, "stale-prices") + std::ranges::count(codes, "stale-purchase-prices") == 1);
}

TEST_CASE("a price factor puts at stake the money that it changes") {
  Plan plan = nodes_priced_at({100'000});
  plan.finance.hardware_price_factor = 1.3;
  plan.cloud.price_factor = 0.5;
  const Comparison result = compared(plan, filling_nodes(0.5));
  CHECK(must(stake_in(result.findings, "hardware-prices-scaled")) == Approx(30'000));
  CHECK(must(stake_in(result.findings, "cloud-prices-scaled")) == Approx(219'000 / 2));
  const auto codes = ranked_codes(ranked_findings(result, plan, catalog()));
  CHECK(codes.at(0) == "cloud-prices-scaled");
  CHECK(codes.at(1) == "hardware-prices-scaled");
}

TEST_CASE("the troubles of an option that loses anyway come last, even after doubts of unknown size") {
  Plan plan = nodes_priced_at({100'000, 300'000});
  plan.budget = 200'000;
  plan.workload.recorded_on = {};
  const auto findings = ranked_findings(compared(plan, filling_nodes(0.5)), plan, catalog());
  REQUIRE(findings.size() > 1);
  CHECK(findings.back().code == "over-budget");
  CHECK(findings.back().severity == Severity::kNote);
  CHECK_FALSE(findings.back().at_stake);
  CHECK_FALSE(findings.back().fix);
  CHECK_THAT(findings.back().text, Contains("USD 200,000 more than the leading option anyway"));
}

TEST_CASE("overload and the target that it misses are one finding, and today's cluster has its own") {
  Plan plan = nodes_priced_at({100'000, 110'000});
  plan.existing = plan.candidates.front();
  plan.existing->cluster.nodes.front().price.reset();
  plan.targets = {{.wait_hours = 4}};
  const Comparison result = compared(plan, steady(1500, 8, 2, 2.0 / 3));
  const auto findings = ranked_findings(result, plan, catalog());
  CHECK(std::ranges::count(ranked_codes(findings), "target-missed") == 0);
  const auto today = std::ranges::find(findings, "Today's cluster falls short from year 1", &RankedFinding::title);
  REQUIRE(today != findings.end());
  CHECK(today->options == std::vector<std::string>{"Buy nothing"});
  CHECK_FALSE(today->fix);
  const auto others = std::ranges::find(findings, "Demand exceeds an option's capacity", &RankedFinding::title);
  REQUIRE(others != findings.end());
  CHECK_THAT(others->text, Contains("exceeds capacity") && Contains("target of 4.0 h"));
  CHECK(ranked_codes(ranked_findings(with_baseline_first(result), plan, catalog())) == ranked_codes(findings));
  CHECK(ranked_codes(ranked_findings(from_json_text<Comparison>(to_json_text(result)), plan, catalog())) ==
        ranked_codes(findings));
}

TEST_CASE("every finding has a title of its own, and leads to a field of the plan") {
  const Plan plan = nodes_priced_at({100'000});
  Comparison quiet = compared(plan, filling_nodes(0.5));
  quiet.findings.clear();
  quiet.workload.gpu_use.reset();
  REQUIRE(ranked_findings(quiet, plan, catalog()).empty());
  for (const FindingExample& example : finding_examples()) {
    CAPTURE(example.code);
    CHECK(finding_kind(example.code) != nullptr);
    for (const bool is_of_candidate : {false, true}) {
      Comparison result = quiet;
      (is_of_candidate ? result.candidates[0].findings : result.findings)
          .push_back({.code = example.code, .arguments = example.arguments});
      narrate(result);
      const std::vector<RankedFinding> findings = ranked_findings(result, plan, catalog());
      REQUIRE(findings.size() == 1);
      CHECK(findings[0].title.size() <= 60);
      CHECK_THAT(findings[0].text, Contains(example.words));
      CHECK_FALSE(steps_of_path(findings[0].path).empty());
    }
  }
}

TEST_CASE("a finding with an unknown code keeps its text and its money, and a failed simulation comes first") {
  const Plan plan = nodes_priced_at({100'000, 110'000});
  Comparison result = compared(plan, filling_nodes(0.5));
  result.findings.push_back({.code = "lift-too-small", .text = "The racks do not fit the lift.", .at_stake = 1e6});
  result.candidates[1] = {{}, "for 110000", 8, "it ran out of memory"};
  narrate(result);
  const std::vector<RankedFinding> findings = ranked_findings(result, plan, catalog());
  CHECK(findings.at(0).text == "\"for 110000\": it ran out of memory.");
  CHECK(findings.at(0).path == "candidates[1].nodes");
  CHECK(findings.at(1).title == "Lift too small");
  CHECK(findings.at(1).text == "The racks do not fit the lift.");
  CHECK(findings.at(1).at_stake == Money(1e6));
  CHECK(findings.at(1).path == "candidates");
}

TEST_CASE("the findings of a result of an earlier version are listed too") {
  std::string text = read_file(sample("result-1.json"));
  const std::string none = R"("warnings":[])";
  text.replace(text.rfind(none), none.size(), R"("warnings":["The trace is short."])");
  const std::vector<RankedFinding> findings = ranked_findings(from_json_text<Comparison>(text), {}, catalog());
  CHECK_THAT(only_one(findings, "unclassified").text, Contains("The trace is short."));
}

TEST_CASE("switching off an estate that costs more to run than renting does is a finding") {
  Plan plan = nodes_priced_at({100'000});
  plan.existing = plan.candidates.front();
  plan.site.electricity_per_kwh = 5;
  const Comparison result = compared(plan, filling_nodes(0.5));
  const RankedFinding finding = only_one(ranked_findings(result, plan, catalog()), "estate-costs-more");
  CHECK(must(finding.at_stake).amount() == Approx(must(result.baseline).tco.amount() - 219'000));
}

}  // namespace rackcast::test
