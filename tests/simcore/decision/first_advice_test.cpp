#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/comparison/starter.hpp"
#include "simcore/planning/studies/server_steps.hpp"
#include "simcore/reports/studies/suggestion_text.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

Plan firm_with(const std::string& gpu, double hours, double growth) {
  return plan_from_answers({.gpu = gpu, .growth = growth, .years = 4, .gpu_hours_per_month = hours}, catalog());
}

CandidateResult server_with(int now, int later, double tco, std::optional<int> rank) {
  CandidateResult server{.gpus = now, .rank = rank, .nodes = 1, .tco = Money(tco)};
  server.by_year = {{.gpus = now}, {.year = 2, .gpus = now + later}};
  if (later > 0) server.fleet = {{.gpu = "H100-PCIe", .gpus = later, .buy_year = 2}};
  return server;
}

}  // namespace

TEST_CASE("the default wait is today's, rounded up and kept between an hour and two days") {
  const auto [recorded_h, hours] = GENERATE(table<double, double>({{0, 1}, {2.1, 3}, {6, 6}, {500, 48}}));
  Audit audit;
  audit.observed_wait_s = {.p95 = 9e6, .max = 9e6};
  audit.observed_eligible_wait_s = {.p95 = 3600 * recorded_h, .max = 9e6};
  CHECK(default_wait(audit).hours == hours);
  audit.observed_eligible_wait_s = WaitSummary{};
  CHECK(default_wait(audit).hours == 24);
  CHECK_FALSE(default_wait({}).recorded_s);
}

TEST_CASE("half a server is filled never, in each later year, or now") {
  const Plan plan = firm_with("H100-PCIe", 380, 0.2);
  const Audit work = audit(load_workload(plan.workload));
  std::vector<std::pair<int, int>> gpus_and_year;
  for (const Candidate& step : server_steps(plan, work, "H100-PCIe", catalog()))
    gpus_and_year.emplace_back(step.cluster.nodes.at(0).gpus_per_node, step.cluster.nodes.at(0).fill_year.value_or(0));
  CHECK(gpus_and_year == std::vector<std::pair<int, int>>{{1, 0}, {1, 2}, {1, 3}, {1, 4}, {2, 0}});
  CHECK(server_steps(firm_with("H100-PCIe", 380, 0), work, "H100-PCIe", catalog()).empty());
}

TEST_CASE("a firm that names a module gets its card, unless the work fills a server") {
  const auto [hours, gpu] = GENERATE(table<double, std::string>({{380, "H100-NVL"}, {4000, "H100-SXM"}}));
  const Plan plan = firm_with("H100-SXM", hours, 0.2);
  CHECK(gpu_for_one_server(plan, audit(load_workload(plan.workload)), "H100-SXM", catalog()) == gpu);
}

TEST_CASE("a second GPU that comes later is weighed against the best candidate") {
  Comparison comparison{.currency = "CHF"};
  comparison.candidates = {server_with(1, 0, 100'000, 1), server_with(1, 1, 120'000, 2)};
  CHECK_THAT(describe_later_gpus(comparison), Contains("does not pay") && Contains("year 2") && Contains("20,000"));
  comparison.candidates = {server_with(2, 0, 130'000, 1), server_with(1, 1, 120'000, {})};
  CHECK_THAT(describe_later_gpus(comparison), Contains("second GPU now") && Contains("misses your limits"));
  comparison.candidates = {server_with(2, 0, 130'000, 2), server_with(1, 1, 120'000, 1)};
  CHECK(describe_later_gpus(comparison).empty());
}

TEST_CASE("a second GPU is weighed in its cheapest form, against the same hardware, and not over a trifle") {
  Comparison comparison{.currency = "CHF"};
  comparison.candidates = {server_with(1, 0, 100'000, 1), server_with(1, 1, 120'000, 3), server_with(2, 0, 114'000, 2)};
  CHECK_THAT(describe_later_gpus(comparison),
             Contains("does not pay") && Contains("from the start") && Contains("14,000"));
  comparison.candidates.back().tco = Money(100'344);
  CHECK_THAT(describe_later_gpus(comparison), Contains("little difference") && !Contains("does not pay"));
  comparison.candidates.front().fleet = {{.gpu = "L40S", .nodes = 1, .gpus = 1}};
  CHECK_THAT(describe_later_gpus(comparison), Contains("No second GPU") && Contains("L40S") && !Contains("H100"));
}

TEST_CASE("a plan with only a service gets designs, or is told which target to relax") {
  ServiceSpec service = first_service();
  service.model = "llama-3-8b";
  Plan plan = plan_from_answers({.service = service, .has_jobs = false}, catalog());
  ForkingSimulator simulator;
  const Suggestions suggestions = suggest_designs(plan, {}, {}, catalog(), simulator);
  CHECK(suggestions.plan.targets.empty());
  REQUIRE(suggestions.designs.size() == 3);
  CHECK(std::ranges::is_sorted(suggestions.designs, {}, &CandidateResult::tco));
  CHECK(suggestions.designs.front().gpus <= 2);  // 16 GB of weights, and about 800 tokens per second

  plan.services.front().max_tpot_ms = 0.1;
  CHECK_THROWS_WITH(suggest_designs(plan, {}, {}, catalog(), simulator), Contains("latency") || Contains("target"));
}

}  // namespace rackcast::test
