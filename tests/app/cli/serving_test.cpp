#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"

namespace rackcast::test {

TEST_CASE("a plan with only services is compared, searched and sampled") {
  const std::string plan = sample("plan-1-serving.json");
  const auto sampled = nlohmann::json::parse(rackcast({"compare", plan, "--json", "--draws", "6"}).out);
  CHECK(sampled["verdict"]["action"] == "api");
  CHECK(sampled["uncertainty"]["rent"]["p10"] < sampled["api"]["cost"]);
  CHECK(sampled["uncertainty"]["rent"]["p90"] > sampled["api"]["cost"]);
  CHECK_THAT(rackcast({"optimize", plan}).out, Contains("Serving: own, rent or API"));
}

TEST_CASE("start writes a plan for a service, with jobs only if they are given") {
  const auto alone = nlohmann::json::parse(rackcast({"start", "--serve", "llama-3-8b", "--users", "50"}).out);
  CHECK(alone["services"][0]["users"] == 50);
  CHECK_FALSE(alone.contains("workload"));
  CHECK_FALSE(alone["candidates"].empty());
  const auto both = nlohmann::json::parse(
      rackcast({"start", "--serve", "llama-3-8b", "--gpu-hours-per-month", "50", "--years", "1"}).out);
  CHECK(both["workload"]["generate"]["gpu_hours_per_month"] == 50);
  CHECK(both["services"].size() == 1);
  CHECK_THAT(rackcast({"start", "--serve", "llama-3-8b", "--growth", "0.2"}).err, Contains("has no jobs"));
  CHECK_THAT(rackcast({"start", "--serve", "llama-3-7b"}).err, Contains("llama-3-8b") || Contains("llama-3-70b"));
}

TEST_CASE("a command that needs jobs refuses a plan with only services") {
  const std::string plan = sample("plan-1-serving.json");
  for (const Finished& refused : {rackcast({"inspect", "--plan", plan}),
                                  rackcast({"replay", "--plan", plan, "--nodes", "1"}), rackcast({"hybrid", plan})}) {
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, Contains("only services"));
  }
  CHECK_THAT(rackcast({"compare", plan, "--demand-factor", "2"}).err, Contains("no jobs to scale"));
}

}  // namespace rackcast::test
