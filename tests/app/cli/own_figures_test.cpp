#include "tests/support/program.hpp"

namespace rackcast::test {
namespace {

std::string write_small_plan(const Folder& folder) {
  folder.write("jobs.csv", "submit_h,runtime_h,gpus\n0,1,1\n5,1,1\n48,1,1\n");
  return folder.write("plan.json",
                      R"({"format": "rackcast-plan/1", "currency": "CHF", "workload": {"trace": "jobs.csv"},
      "candidates": [{"name": "4 H100", "nodes": [{"gpu": "H100-PCIe", "gpus_per_node": 1, "count": 1}],
                      "storage": [{"tier": "local-nvme", "tb": 20}]}]})");
}

}  // namespace

TEST_CASE("a key from an explanation takes the user's quote, and a stale name draws a warning") {
  const Folder folder;
  const std::string plan = write_small_plan(folder);
  const Finished before = rackcast({"compare", plan, "--explain", "purchase"});
  CHECK_THAT(before.out, Contains("(gpu:H100-PCIe)"));
  CHECK(rackcast({"catalog", "quote", plan, "gpu:H100-PCIe", "19.5k", "--source", "Q-12"}).status == 0);
  CHECK_THAT(rackcast({"compare", plan, "--explain", "purchase"}).out,
             Contains("CHF 19,500 [yours") && Contains("Q-12"));
  CHECK_THAT(rackcast({"catalog", "quote", plan, "site.pue", "0.5"}).err,
             Contains("site.pue") && Contains("from 1 to 5"));
  CHECK_THAT(rackcast({"compare", plan, "--json"}).out, Contains("name-contradicts-hardware"));
}

TEST_CASE("a new GPU is added to a plan with one command") {
  const Folder folder;
  const std::string plan = write_small_plan(folder);
  CHECK(rackcast({"catalog", "add-gpu", "X300", "--like", "B200", "--memory", "288", "--price", "45k", "--plan", plan})
            .status == 0);
  CHECK_THAT(rackcast({"compare", plan, "--vary", "gpu=X300", "--json"}).out, Contains("X300 GPU"));
}

TEST_CASE("a response form is saved in a plan as a candidate, by either command") {
  const Folder folder;
  const std::string plan = write_small_plan(folder);
  const std::string response = sample(GENERATE("response-1.csv", "response-1.xlsx"));
  CHECK_THAT(rackcast({"catalog", "import", response}).err, Contains("--plan"));
  CHECK_THAT(rackcast({"quotes", plan, "--make-candidate", response}).out,
             Contains("is now a candidate") && Contains("50,000"));
  CHECK_THAT(rackcast({"catalog", "import", response, "--plan", plan}).out, Contains("already the candidate"));
}

}  // namespace rackcast::test
