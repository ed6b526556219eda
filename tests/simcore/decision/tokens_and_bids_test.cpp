#include "hardware_db/support/text.hpp"
#include "simcore/documents/document_inputs.hpp"
#include "simcore/planning/plan/price_import/own_figure.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/explain.hpp"
#include "simcore/reports/procurement_text.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

/// Returns the response form for a candidate's tender as CSV, with these answers and a price for the servers.
std::string filled_form(const Plan& plan, std::size_t tendered, const std::map<std::string, std::string>& answers) {
  std::string form = "Key,Requirement,Offered\nbidder,Name,Acme\ncurrency,Currency,USD\nprice.servers,Price,400000\n";
  for (const Requirement& line : draft_requirements(plan, plan.candidates.at(tendered), catalog()).lines)
    form += fmt::format("{},\"{}\",{}\n", line.key, line.text_with_bound(),
                        answers.contains(line.key) ? answers.at(line.key) : "");
  return form;
}

}  // namespace

TEST_CASE("the cost of an API is explained by its token prices and its load, and each can be replaced") {
  Plan plan = plan_for("vision-training", {cluster("a", 1)});
  plan.workload = {};
  plan.services = {{.name = "chat", .model = "llama-3-70b", .users = 20, .pause_s = 60}};
  if (GENERATE(false, true)) plan.services[0].api = ApiPrices{1, 2};
  const Comparison before = compared(plan, {});
  const Explanation explanation = explain_with_plan(before, 0, "api", plan, catalog());
  CHECK_THAT(explanation.method, Contains("per token"));
  CHECK(std::ranges::count(explanation.keys, "cloud.startup_minutes") == 0);
  REQUIRE(explanation.keys.size() >= 4);
  CHECK(explanation.inputs.rows[3].at(1) == "30% of the peak load");

  const ServiceChoice& listed = before.service_choices.at(0);
  use_own_figure(plan, {explanation.keys[0], fmt::format("{:.8f}", listed.input_per_million / 2)}, catalog());
  use_own_figure(plan, {explanation.keys[1], fmt::format("{:.8f}", listed.output_per_million / 2)}, catalog());
  use_own_figure(plan, {explanation.keys[3], "15%"}, catalog());
  CHECK(must(compared(plan, {}).service_choices.at(0).api_cost).amount() ==
        Approx(must(listed.api_cost).amount() / 4).epsilon(0.001));
  const Explanation after = explain_with_plan(before, 0, "api", plan, *catalog_of(plan, catalog()));
  for (const std::size_t row : {0U, 1U, 3U}) CHECK(after.inputs.rows.at(row).at(2) == "yours");
  CHECK_THROWS_WITH(use_own_figure(plan, {"services[1].mean_load", "5"}, catalog()), Contains("no such service"));
  CHECK_THROWS_WITH(use_own_figure(plan, {"services[0].mean_load", "150"}, catalog()), Contains("to 100%"));
}

TEST_CASE("quotes are scored against the tender on their forms, before and after a bid becomes a candidate") {
  Plan plan = plan_for("vision-training", {cluster("small", 1), cluster("tendered", 3), cluster("large", 4)});
  const Folder folder;
  plan.workload.traces = {folder.write("jobs.csv", "submit_h,runtime_h,gpus\n0,1,8\n10,1,8\n20,1,8\n48,1,8\n")};
  plan.tender.quotes = {folder.write("acme.csv", filled_form(plan, 1, {{"nodes1.count", "4"}}))};
  ForkingSimulator simulator;
  const auto scored_against = [&] {
    return gather({DocumentKind::kQuotes}, plan, catalog(), simulator).candidate().name;
  };
  CHECK(scored_against() == "tendered");
  CHECK(add_bid_candidate(plan, plan.tender.quotes.at(0), {}, catalog()).tendered == "tendered");
  CHECK(scored_against() == "tendered");
}

TEST_CASE("a bid that fails a must requirement is marked as excluded, and keeps its delivery time") {
  Plan plan = plan_for("vision-training", {cluster("a")});
  const Folder folder;
  const auto file = folder.write("acme.csv", filled_form(plan, 0, {{"nodes1.count", "3"}, {"service.delivery", "40"}}));
  const BidCandidate bid = add_bid_candidate(plan, file, {}, catalog());
  CHECK(plan.candidates.at(1).name == "Acme (excluded bid)");
  CHECK(must(plan.candidates.at(1).cluster.nodes.at(0).lead_months) == Approx(40 * 7 / 30.4).margin(0.1));
  const std::string notice = listed(describe_bid_candidate(bid), "and");
  CHECK_THAT(notice, Contains("excluded") && Contains("at least 4") && Contains("40 weeks"));
  CHECK_FALSE(add_bid_candidate(plan, file, {}, catalog()).is_new);
}

}  // namespace rackcast::test
