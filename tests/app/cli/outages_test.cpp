#include <nlohmann/json.hpp>

#include "hardware_db/support/files.hpp"
#include "tests/support/program.hpp"

namespace rackcast::test {

TEST_CASE("detected outages are only listed until they are confirmed, and can be saved in the plan") {
  const Folder folder;
  const std::string plan = write_plan_with_an_outage(folder);
  const std::string before = read_file(plan);
  const auto grade = [&](const char* flag) {
    return nlohmann::json::parse(
        rackcast({"replay", "--plan", plan, "--backtest", "--json", flag}).out)["backtest"]["grade"];
  };
  CHECK_THAT(rackcast({"replay", "--plan", plan, "--backtest"}).out,
             Contains("2026-03-03 00:00") && Contains("to confirm"));
  CHECK(grade("--repeats=1") == "far");
  CHECK(grade("--detect-outages") == "close");
  CHECK(read_file(plan) == before);
  CHECK(grade("--save-outages") == "close");
  CHECK(grade("--save-outages") == "close");
  CHECK(nlohmann::json::parse(read_file(plan))["scheduler"]["outages"] ==
        nlohmann::json::parse(R"([{"start": "2026-03-03T00:00:00", "hours": 6}])"));
  CHECK(grade("--repeats=1") == "close");
  CHECK_THAT(rackcast({"replay", folder.path() / "jobs.csv", "--nodes", "1", "--save-outages"}).err,
             Contains("Give --plan"));
}

}  // namespace rackcast::test
