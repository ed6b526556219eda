#include "simcore/planning/studies/suggestions.hpp"

#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/comparison/starter.hpp"
#include "simcore/reports/studies/suggestion_text.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

/// Three years of 4-GPU jobs that keep eight GPUs busy, with a tenth more each year.
struct FirstQuestion {
  FirstQuestion() {
    std::string jobs = "submit_h,runtime_h,gpus\n";
    for (int job = 0; job < 240; ++job) jobs += std::to_string(3 * job) + ",6,4\n";
    plan = plan_from_answers({.gpu = "A100-SXM-80", .growth = 0.1, .years = 3, .traces{folder.write("jobs.csv", jobs)}},
                             catalog());
  }

  Suggestions suggested(const std::optional<std::string>& gpu = {}) {
    return suggest_designs(plan, load_workload(plan.workload), gpu, catalog(), simulator);
  }
  Comparison compared(const Plan& first) {
    return evaluate_plan(first, load_workload(first.workload), catalog(), simulator);
  }

  Folder folder;
  Plan plan;
  ForkingSimulator simulator;
};

bool buys(const Candidate& candidate, const std::string& gpu) {
  return std::ranges::count(candidate.cluster.nodes, gpu, &NodeGroupSpec::gpu) > 0;
}

}  // namespace

TEST_CASE_METHOD(FirstQuestion, "suggestions keep the limits, and one of them buys the named GPU") {
  plan.budget = 600'000;
  plan.site.max_it_kw = 20;
  const Suggestions suggestions = suggested("A100-SXM-80");
  CHECK(suggestions.plan.targets == std::vector<WaitTarget>{{24}});
  CHECK(buys(suggestions.plan.candidates.at(must(suggestions.with_named_gpu)), "A100-SXM-80"));
  for (const CandidateResult& candidate : compared(suggestions.plan).candidates) {
    CAPTURE(candidate.name);
    CHECK(candidate.rank);
    CHECK((candidate.capex + total(candidate.later_purchases)).amount() <= 600'000);
    CHECK(candidate.max_it_kw <= 20);
    CHECK(must(candidate.worst_wait_s).p95 <= 24 * 3600);
  }
  const FirstPlan first = describe_suggestions(suggestions);
  CHECK_THAT(joined(first.advice), Contains("No wait target was given"));
  CHECK(parse_first_plan(first_plan_text(first), catalog()).plan == suggestions.plan);
}

TEST_CASE_METHOD(FirstQuestion, "a named GPU that does not fit the limits comes last, with the reason") {
  plan.budgets = {{1, 150'000}};
  plan.search.burst = false;
  const Suggestions suggestions = suggested("B300");
  CHECK(suggestions.with_named_gpu == suggestions.designs.size() - 1);
  CHECK(buys(suggestions.plan.candidates.back(), "B300"));
  CHECK_FALSE(compared(suggestions.plan).candidates.back().rank);
  CHECK_THAT(joined(describe_suggestions(suggestions).advice), Contains("B300") && Contains("budget"));
}

TEST_CASE_METHOD(FirstQuestion, "where nothing fits, the advice gives a limit at which something does") {
  plan.site.max_it_kw = 0.5;
  plan.search.burst = false;
  plan.targets = {{8}};
  const Suggestions suggestions = suggested();
  const FirstPlan first = describe_suggestions(suggestions);
  CHECK_FALSE(first.feasible);
  CHECK_THAT(joined(first.advice), Contains("power limit") && Contains("is ruled out"));
  Plan relaxed = first.plan;
  relaxed.site.max_it_kw = must(must(suggestions.failed_search).search).relaxations.at(0).to;
  CHECK(compared(relaxed).candidates.at(0).rank);
}

TEST_CASE_METHOD(FirstQuestion, "an ample estate needs no purchase, and rules of thumb add only what an estate lacks") {
  plan.existing = estate_of({.nodes = 6, .gpus_per_node = 4}, "A100-SXM-80");
  CHECK_THAT(joined(describe_suggestions(suggested()).advice), Contains("nothing needs to be bought"));
  const Audit workload = audit(load_workload(plan.workload));
  const Candidate beside = rough_design(plan, workload, "A100-PCIe-80", catalog());
  CHECK(beside.cluster == ClusterSpec{{{"A100-PCIe-80", 1, 1}}});
  plan.existing->cluster.nodes[0].retire_year = 2;
  CHECK(rough_design(plan, workload, "A100-SXM-80", catalog()).cluster.nodes[0].count == 2);  // 8.8 GPUs are 70% of 13
}

TEST_CASE("a variation skips CPU-only nodes, keeps the dates, and is not offered where nothing is added") {
  const Candidate phased{
      "later", {.nodes{{.count = 9, .cpus = 64}, {.gpu = "L40S", .count = 4, .buy_year = 3, .partitions{"gpu"}}}}};
  CHECK(varied(phased, "gpu", "H200-NVL", catalog()).cluster.nodes[1] ==
        NodeGroupSpec{.gpu = "H200-NVL", .count = 4, .buy_year = 3, .partitions{"gpu"}});
  CHECK(variations(phased, "nodes", catalog()) == std::vector<std::string>{"2", "3", "5", "6", "8"});
  CHECK(varied(phased, "storage", "nfs-nvme", catalog()).cluster.storage.at(0).tb > 0);

  const Plan extension{.existing = Candidate{.cluster{.nodes{{"T4", 4, 2}}, .fabric = "tcp-25"}}};
  const std::vector<std::string> fabrics = variations_in(extension, phased, "fabric", catalog());
  CHECK(std::pair(std::ranges::count(fabrics, "tcp-25"), std::ranges::count(fabrics, kDefaultFabric)) ==
        std::pair(0L, 1L));

  const Candidate retirement{.name = "retire", .retire{{"T4", 2}}};
  for (const std::string& axis : variation_axes()) CHECK(variations(retirement, axis, catalog()).empty());
  CHECK_THROWS_WITH(varied(retirement, "nodes", "2", catalog()), Contains("adds no nodes"));
  CHECK_THROWS_WITH(varied(retirement, "storage", "nfs-nvme", catalog()), Contains("with its capacity"));
}

}  // namespace rackcast::test
