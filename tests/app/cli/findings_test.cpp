#include <nlohmann/json.hpp>

#include "hardware_db/support/files.hpp"
#include "tests/support/program.hpp"

namespace rackcast::test {
namespace {

/// Writes a plan whose only candidate would save much against renting, but is over the budget.
std::string write_plan_over_budget(const Folder& folder) {
  std::string jobs = "submit_h,runtime_h,gpus\n";
  for (int day = 0; day < 30; ++day) jobs += std::to_string(24 * day) + ",20,8\n";
  folder.write("jobs.csv", jobs);
  return folder.write("plan.json", R"({"format": "rackcast-plan/1", "budget": 1000, "cloud": {"provider": "Azure"},
      "workload": {"trace": "jobs.csv", "recorded_on": {"gpu": "H100-SXM"}},
      "candidates": [{"name": "A", "nodes": [{"gpu": "H100-SXM", "gpus_per_node": 8, "count": 1}]}]})");
}

}  // namespace

TEST_CASE("findings lists what is at stake, as compare does, and writes a plan with a fix") {
  const Folder folder;
  const std::string plan = write_plan_over_budget(folder);
  const auto first = nlohmann::json::parse(rackcast({"findings", plan, "--json"}).out)["findings"][0];
  CHECK(first["code"] == "over-budget");
  const auto before = nlohmann::json::parse(rackcast({"compare", plan, "--json"}).out);
  CHECK(first["at_stake"] == before["candidates"][0]["findings"][0]["at_stake"]);
  CHECK(first["at_stake"].get<double>() ==
        Approx(before["rent"]["cost"].get<double>() - before["candidates"][0]["tco"].get<double>()));
  const Finished compared = rackcast({"compare", plan});
  CHECK_THAT(compared.out, Contains(rackcast({"findings", plan}).out) && Contains("1. The budget rules out"));
  CHECK_THAT(compared.err, Contains("The trace spans only"));

  const std::string fixed = folder.path() / "fixed.json";
  CHECK_THAT(rackcast({"findings", plan, "--fix", "1", "--out", fixed}).out, Contains("Wrote"));
  CHECK(nlohmann::json::parse(rackcast({"compare", fixed, "--json"}).out)["candidates"][0]["rank"] == 1);
  CHECK_FALSE(nlohmann::json::parse(read_file(fixed)).contains("as_of"));
}

TEST_CASE("findings refuses a fix that does not exist, and never overwrites a plan") {
  const Folder folder;
  const std::string plan = write_plan_over_budget(folder);
  const std::string text = read_file(plan);
  const std::string out = folder.path() / "fixed.json";
  const auto refusal = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"findings", plan});
    const Finished finished = rackcast(flags);
    CHECK(finished.status == 2);
    return finished.err;
  };
  CHECK_THAT(refusal({"--fix", "1"}), Contains("--out"));
  CHECK_THAT(refusal({"--fix", "99", "--out", out}), Contains("--fix: the plan has") && Contains("Give 1"));
  const auto findings = nlohmann::json::parse(rackcast({"findings", plan, "--json"}).out)["findings"];
  const auto manual =
      std::find_if(findings.begin(), findings.end(), [](const auto& each) { return each["code"] == "short-trace"; });
  REQUIRE(manual != findings.end());
  CHECK_THAT(refusal({"--fix", (*manual)["number"].dump(), "--out", out}), Contains("look at workload.trace"));
  CHECK_THAT(refusal({"--fix", "1", "--out", plan}), Contains("plan.json"));
  CHECK(read_file(plan) == text);
  CHECK_FALSE(std::filesystem::exists(out));
}

}  // namespace rackcast::test
