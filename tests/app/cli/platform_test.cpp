#include "tests/support/program.hpp"

namespace rackcast::test {

TEST_CASE("the platform command writes the chosen candidate and year, and never over its plan") {
  const Folder folder;
  const std::string plan = folder.write("plan.json", R"({"format": "rackcast-plan/1", "workload": {"trace": "jobs.csv"},
      "candidates": [{"name": "small", "nodes": [{"gpu": "H100-SXM", "gpus_per_node": 8, "count": 2}]},
      {"name": "late", "nodes": [{"gpu": "H200-SXM", "gpus_per_node": 8, "count": 5, "buy_year": 2}]}]})");
  CHECK_THAT(rackcast({"platform", plan}).out, Contains(R"(prefix="h100_sxm-" suffix="" radical="0-1")"));

  const std::string file = folder.path() / "late.xml";
  CHECK(rackcast({"platform", plan, "--candidate", "late", "--year", "3", "--out", file}).status == 0);
  CHECK_THAT(read_file(file), Contains("late, year 3") && Contains(R"(prefix="h200_sxm-" suffix="" radical="0-4")"));

  const Finished early = rackcast({"platform", plan, "--candidate", "late", "--year", "1"});
  CHECK(early.status == 2);
  CHECK_THAT(early.err, Contains("no nodes in service at the end of year 1"));
  CHECK(rackcast({"platform", plan, "--out", plan}).status == 2);
  CHECK_THAT(rackcast({"platform", "--example", "refresh", "--candidate", "baseline"}).out, Contains("Buy nothing"));
}

}  // namespace rackcast::test
