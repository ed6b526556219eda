#include <regex>
#include <set>

#include "hardware_db/support/files.hpp"
#include "simcore/compat/study.hpp"
#include "tests/simcore/finding_examples.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

std::filesystem::path in_source_tree(const char* path) { return sample("../..") / path; }

/// Finds the codes that the headers of the comparison's models declare.
std::set<std::string> declared_codes() {
  const std::regex declaration("const char\\* k\\w+ = \"([a-z-]+)\";");
  std::set<std::string> codes;
  for (const char* folder :
       {"hardware_db/cluster", "simcore/planning/site", "simcore/planning/simulation", "simcore/planning/comparison",
        "simcore/planning/gpu_use", "simcore/planning/right_sizing"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(in_source_tree(folder))) {
      if (entry.is_directory()) continue;
      std::string text = read_file(entry.path());
      text.resize(std::min(text.size(), text.find("}  // namespace code")));
      text.erase(0, text.find("namespace code {"));
      codes.insert(std::sregex_token_iterator(text.begin(), text.end(), declaration, 1), {});
    }
  }
  codes.insert(code::kUnclassified);
  return codes;
}

std::vector<std::string> codes_and_paths(const std::vector<Finding>& findings) {
  std::vector<std::string> lines(findings.size());
  std::ranges::transform(findings, lines.begin(), [](const Finding& f) { return f.code + " at " + f.path; });
  return lines;
}

/// Returns a plan whose second candidate has many faults.
Plan faulty_plan() {
  Candidate faulty{"faulty",
                   {.nodes = {{.gpu = "H100-PCIe", .gpus_per_node = 2, .gpu_slots = 4, .fill_year = 9}},
                    .nics_per_node = 16,
                    .storage = {{"local-nvme", 0.001}}}};
  faulty.burst = BurstRule{.accounts = {"nobody"}};
  Plan plan = plan_for("vision-training", {cluster("large"), faulty});
  plan.budget = 300'000;
  plan.site.max_it_kw = 20;
  plan.cloud.storage_tb = 1;
  return plan;
}

}  // namespace

TEST_CASE("each finding of the comparison has a sentence, and a line in the manual") {
  const std::string manual = read_file(in_source_tree("docs/results.md"));
  std::set<std::string> described;
  for (const FindingExample& example : finding_examples()) {
    CAPTURE(example.code);
    CHECK_THAT(describe_comparison_finding({.code = example.code, .arguments = example.arguments}),
               Contains(example.words));
    CHECK(manual.find(fmt::format("`{}`", example.code)) != std::string::npos);
    described.insert(example.code);
  }
  CHECK(described == declared_codes());
  CHECK_THROWS_AS(describe_comparison_finding({"no-such-code"}), std::logic_error);
}

TEST_CASE("the model gives codes, plan paths and numbers, and only narrating adds sentences") {
  ForkingSimulator simulator;
  Comparison result = evaluate_plan(faulty_plan(), steady(3, 8, 1, 24), catalog(), simulator);
  const CandidateResult& large = result.candidates.at(0);
  const CandidateResult& faulty = result.candidates.at(1);
  CHECK(codes_and_paths(large.findings) ==
        std::vector<std::string>{"room-power at site.max_it_kw", "over-budget at budget"});
  CHECK(large.findings.at(0).number("limit_w") == 20'000);
  CHECK(large.findings.at(1).number("due") == large.capex.amount());
  CHECK(codes_and_paths(faulty.findings) == std::vector<std::string>{"too-many-nics at candidates[1].nics_per_node",
                                                                     "jobs-cannot-run at candidates[1].nodes",
                                                                     "partial-figures at candidates[1].nodes",
                                                                     "storage-too-small at candidates[1].storage"});
  CHECK_THAT(joined(codes_and_paths(result.findings)),
             Contains("short-trace at workload") && Contains("unknown-burst-account at candidates[1].burst.accounts") &&
                 Contains("fill-after-horizon at candidates[1].nodes[0].fill_year"));
  CHECK_FALSE(is_feasible(large));
  CHECK(disqualification(large) == "breaks 2 limits");
  CHECK_THAT(joined(result.recommendation) + joined(result.warnings) + joined(large.violations) +
                 joined(faulty.warnings) + large.findings.at(0).text,
             Equals(""));

  narrate(result);
  CHECK(large.violations == std::vector{large.findings.at(0).text, large.findings.at(1).text});
  CHECK(disqualification(large) == "breaks 2 limits");
  CHECK_THAT(faulty.warnings.at(1), Contains("3 jobs cannot run"));
  CHECK(result.warnings.size() == result.findings.size());
  CHECK(from_json_text<Comparison>(to_json_text(result)).candidates.at(0).findings == large.findings);
}

TEST_CASE("the recommendation comes in parts, and names the cheaper option at the discount rate") {
  Comparison comparison{.currency = "EUR",
                        .years = 5,
                        .discount_rate = 0.03,
                        .candidates = std::vector<CandidateResult>(1),
                        .cloud_provider = "AWS"};
  CHECK(recommendation_of(comparison).verdict == Advice::kNone);
  CandidateResult& only = comparison.candidates.front();
  only.name = "Rent: nothing";
  only.tco = only.npv = Money(1000);
  only.cloud_cost = Money(1200);
  only.cloud_npv = Money(990);
  rank_candidates(comparison);
  const Recommendation buy = recommendation_of(comparison);
  CHECK(buy.verdict == Advice::kBuy);
  CHECK_THAT(buy.details.at(0), Contains("At a 3% discount rate, renting is cheaper."));
  CHECK_THAT(buy.caveats.back(), Contains("based on estimates"));
  only.cloud_cost = Money(800);
  const Recommendation rent = recommendation_of(comparison);
  CHECK(rent.verdict == Advice::kRent);
  CHECK_THAT(rent.headline, Contains("EUR 800 at AWS") && !Contains("discount"));
}

TEST_CASE("the released functions go by the sentences and names that a caller has set") {
  Comparison comparison = compared(plan_for("mcmc", {cluster("small", 1), cluster("large", 2)}), steady(5, 1, 1, 1));
  REQUIRE(comparison.candidates[0].rank == 1);
  comparison.candidates[0].violations.emplace_back("It is the wrong colour.");
  CostItem& waiting = comparison.candidates[1].cost_items.emplace_back();
  waiting.name = "Cloud until delivery";
  waiting.amount = Money(1e6);
  recommend(comparison);
  CHECK(disqualification(comparison.candidates[0]) == "breaks 1 limit");
  CHECK(comparison.candidates[1].rank == 1);
  CHECK_THAT(joined(comparison.recommendation), Contains("until it is delivered"));
}

TEST_CASE("a Study and describe_demand still give their sentences") {
  const Plan plan = faulty_plan();
  const Trace trace = steady(3, 8, 1, 24);
  CHECK(analyse_demand(trace, plan.workload, catalog()).warnings.empty());
  CHECK_THAT(joined(describe_demand(trace, plan.workload, catalog()).warnings), Contains("90 days"));
  ForkingSimulator simulator;
  Study study(plan, trace, catalog(), simulator);
  CHECK_THAT(joined(study.demand().warnings), Contains("90 days"));
  CandidateForecast forecast{plan.candidates.front()};
  study.simulate({&forecast}, study.years(), {});
  const Comparison result = study.conclude({study.price(forecast)});
  CHECK_THAT(joined(result.candidates.at(0).violations), Contains("over the budget"));
  CHECK_THAT(joined(result.warnings), Contains("90 days"));
  CHECK_THAT(joined(result.recommendation), Contains("none is ranked"));
}

}  // namespace rackcast::test
