#include <nlohmann/json.hpp>

#include "hardware_db/support/files.hpp"
#include "tests/support/program.hpp"
#include "workloads/readers/fields.hpp"

namespace rackcast::test {

using nlohmann::json;

TEST_CASE("a probe's file calibrates an estimate, and acceptance sets the exit status") {
  const Folder folder;
  const std::string probe = sample("probe-1-h100.json");
  const std::string profile = folder.path() / "profile.json";
  CHECK_THAT(rackcast({"calibrate", probe, "--out", profile}).out, Contains("H100-SXM: memory copy"));
  const Finished estimate =
      rackcast({"estimate", "inference", "--model", "llama-3-8b", "--gpu", "H100-SXM", "--profile", profile, "--json"});
  CHECK(json::parse(estimate.out)["measured"].at(0)["provenance"]["grade"] == "measured");
  CHECK(rackcast({"calibrate", profile}).status == 2);
  CHECK(rackcast({"calibrate", probe, "--fabric", "ndr"}).status == 2);

  CHECK(rackcast({"accept", probe}).status == 0);
  const Finished wrong = rackcast({"accept", probe, "--gpu", "H200-SXM", "--json"});
  CHECK(wrong.status == 1);
  CHECK(json::parse(wrong.out)["verdict"] == "fail");
}

TEST_CASE("the example compares, with the same bytes each time, and as a saved plan too") {
  const Finished first = rackcast({"compare", "--json"});
  REQUIRE(first.status == 0);
  const json result = json::parse(first.out);
  CHECK(result["format"] == "rackcast-result/1");
  CHECK(result["workload"]["gpu_hours"].get<double>() == Approx(22'000 * 12));
  for (const json& candidate : result["candidates"]) {
    for (const char* key : {"name", "gpus", "jobs_unrunnable", "wait_s", "utilization", "busy_gpu_hours", "overloaded",
                            "max_it_kw", "capex", "tco", "capacity_reference_gpu_hours", "cost_items", "cloud_cost",
                            "burst_cost", "break_even_utilization", "violations"}) {
      CHECK(candidate.contains(key));
    }
    CHECK(candidate["jobs_completed"] == result["workload"]["jobs"]);
  }
  const Folder folder;
  const std::string plan = folder.path() / "plan.json";
  CHECK(rackcast({"example", "--out", plan}).status == 0);
  CHECK(rackcast({"compare", plan, "--json"}).out == first.out);
  CHECK(rackcast({"example", "--out", plan}).status == 2);  // it may have been edited since
}

TEST_CASE("a generated trace can be inspected, grown and replayed") {
  const Folder folder;
  const std::string trace = folder.path() / "jobs.csv";
  const std::string schedule = folder.path() / "schedule.csv";
  REQUIRE(rackcast({"generate", "--gpu-hours-per-month", "500", "--group", "lab:mcmc:1:8:2", "--deadline", "100:7:3",
                    "--out", trace})
              .status == 0);
  CHECK_THAT(rackcast({"inspect", trace}).out, Contains("6,000") && Contains("lab"));
  const json grown = json::parse(rackcast({"inspect", trace, "--demand-factor", "2", "--anonymise", "--json"}).out);
  CHECK(grown["gpu_hours"].get<double>() == Approx(12'000));
  CHECK(grown["by_account"][0]["name"] == "account-1");

  const Finished replay = rackcast(
      {"replay", trace, "--nodes", "1", "--gpus-per-node", "2", "--jobs-out", schedule, "--json", "--progress"});
  CHECK(json::parse(replay.out)["utilization"].get<double>() == Approx(6000.0 / 2 / 8760).epsilon(0.02));
  CHECK_THAT(replay.err, Contains("progress 100"));
  CHECK_THAT(read_file(schedule), StartsWith("id,submit_s,start_s,end_s"));
}

TEST_CASE("bad input exits with 2, says what to do, and prints no result") {
  const Folder folder;
  const std::string trace = folder.write("jobs.csv", "submit,runtime,gpus\n0,1,1\n");
  const std::string broken = folder.write("broken.json", "{\"format\": ");
  const std::string lost = folder.write("lost.json", R"({"format": "rackcast-plan/1", "workload": {"trace": "gone.csv"},
      "candidates": [{"nodes": [{"gpu": "L4", "gpus_per_node": 1, "count": 1}]}]})");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"compare", "absent.json"}, "absent.json: no such file"},
      {{"compare", broken}, "broken.json: broken JSON"},
      {{"compare", lost}, "gone.csv: no such file"},
      {{"comapre"}, "Did you mean compare?"},
      {{"inspect"}, "no trace was named"},
      {{"inspect", trace, "--map", "gpus"}, "FIELD=COLUMN"},
      {{"inspect", trace, "--out", trace}, "also an input"},
      {{"replay", trace, "--nodes", "0"}, "Give a number from 1"},
      {{"replay", trace, "--nodes", "1", "--availability", "nan"}, "Give a number from 0.1 to 1"},
      {{"replay", trace, "--nodes", "1", "--policy", "esay"}, "Did you mean easy?"},
      {{"replay", trace, "--slurm", folder.path()}, "slurm.conf: no such file"},
      {{"generate", "--gpu-hours-per-month", "9", "--group", "a:mcmcc"}, "Did you mean mcmc?"}};
  for (const auto& [arguments, message] : cases) {
    const Finished finished = rackcast(arguments);
    CHECK_THAT(finished.err, Contains(message));
    CHECK(finished.status == 2);
    CHECK(finished.out.empty());
  }
}

TEST_CASE("one case by flags and the same case in a table get the same estimate") {
  const json one = json::parse(
      rackcast({"estimate", "training", "--model", "llama-3-8b", "--gpu", "H100-SXM", "--gpus", "16", "--json"}).out);
  const Folder folder;
  const auto cases = folder.write("cases.csv", "note;Model;gpus\r\n=1+1;llama-3-8b;16\r\n");
  const Finished table = rackcast({"estimate", "training", "--cases", cases, "--gpu", "H100-SXM"});
  const Fields row = parse_table(table.out, "output", {"fits"}).rows.at(0);
  CHECK(must(row.number("tokens_per_s", 0, 1e9)) == Approx(one["tokens_per_s"].get<double>()));
  CHECK(row.text("fits") == "yes");
  CHECK(row.text("note") == "'=1+1");
  CHECK_THAT(table.err, Contains("play no part: \"note\""));
  const Finished wrong = rackcast({"estimate", "inference", "--cases", cases, "--gpu", "H100"});
  CHECK(wrong.status == 2);
  CHECK_THAT(wrong.err, Contains("cases.csv: line 2, column gpu: unknown GPU"));
}

TEST_CASE("a personal catalogue adds a GPU, and a saved plan keeps its answer until it is refreshed") {
  const Folder folder;
  ::setenv("RACKCAST_CATALOG", (folder.path() / "new/catalog.json").c_str(), 1);
  const std::string plan = folder.path() / "plan.json";
  const auto capex = [&] {
    return json::parse(rackcast({"compare", plan, "--json"}).out)["candidates"][0]["capex"].get<double>();
  };
  REQUIRE(rackcast({"example", "small-firm", "--out", plan}).status == 0);
  const double before = capex();
  REQUIRE(rackcast({"catalog", "set", "tier", "local-nvme", "price_per_tb", "1", "--currency", "CHF"}).status == 0);
  CHECK(capex() == before);
  CHECK_THAT(rackcast({"compare", plan}).err, Contains("catalog refresh"));
  CHECK_THAT(rackcast({"catalog", "refresh", plan}).out, Contains("1 value changed"));
  CHECK(capex() < before - 10'000);

  CHECK(rackcast({"catalog", "set", "gpu", "X200", "based_on", "H100-SXM"}).status == 0);
  CHECK(rackcast({"catalog", "set", "gpu", "X200", "vram_gb", "zero"}).status == 2);
  CHECK(rackcast({"catalog", "set", "gpu", "X200", "vram_gb", "288"}).status == 0);
  CHECK_THAT(rackcast({"estimate", "inference", "--model", "llama-3-70b", "--gpu", "X200"}).out,
             Contains("fits on 1 x X200"));
  CHECK(rackcast({"catalog", "unset", "gpu", "X200"}).status == 0);
  CHECK(rackcast({"catalog", "show", "gpu", "X200"}).status == 2);
  ::setenv("RACKCAST_CATALOG", (folder.path() / "none.json").c_str(), 1);
}

TEST_CASE("every command explains itself") {
  const std::string command = GENERATE("inspect", "replay", "compare", "findings", "hybrid", "catalog", "estimate",
                                       "refit", "generate", "example");
  const Finished help = rackcast({command, "--help"});
  CHECK(help.status == 0);
  CHECK_THAT(help.out, Contains("Usage: rackcast " + command));
}

TEST_CASE("a name cannot steer the terminal") {
  const Folder folder;
  CHECK_THAT(rackcast({"inspect", folder.write("jobs.csv", "submit,runtime,gpus,account\n0,1,1,\x1b[2Jlab\n")}).out,
             Contains("?[2Jlab") && !Contains("\x1b"));
}

TEST_CASE("optimize writes a plan whose comparison gives its figures, and says so where nothing is feasible") {
  const Folder folder;
  const std::string plan = folder.path() / "designs.json";
  const json found = json::parse(rackcast({"optimize", "--example", "small-firm", "--budget", "80000", "--wait-hours",
                                           "5", "--out", plan, "--json"})
                                     .out);
  const json compared = json::parse(rackcast({"compare", plan, "--json"}).out);
  REQUIRE(found["candidates"].size() > 1);
  for (std::size_t index = 0; index < found["candidates"].size(); ++index) {
    for (const char* key : {"name", "tco", "wait_s", "by_year"})
      CHECK(found["candidates"][index][key] == compared["candidates"][index][key]);
  }
  CHECK(rackcast({"optimize", "--example", "small-firm", "--out", plan}).status == 2);
  CHECK_THAT(rackcast({"optimize", "--example", "small-firm", "--budget", "10"}).out, Contains("raise the budget"));
  CHECK_THAT(rackcast({"optimize", "--gpus", "H100"}).err, Contains("H100-SXM"));
}

TEST_CASE("a sweep in a work folder runs only what is missing, and refuses another sweep's folder") {
  const Folder folder;
  const std::vector<std::string> sweep{"sweep", "--example", "small-firm", "--set", "years=2..4"};
  const auto with = [&](std::vector<std::string> more) {
    more.insert(more.begin(), sweep.begin(), sweep.end());
    return rackcast(more);
  };
  const std::string plain = with({}).out;
  CHECK(with({"--work-dir", folder.path()}).out == plain);
  const auto written = std::filesystem::last_write_time(folder.path() / "sweep-part-0.json");
  std::filesystem::remove(folder.path() / "sweep-part-1.json");
  CHECK(with({"--work-dir", folder.path()}).out == plain);
  CHECK(std::filesystem::last_write_time(folder.path() / "sweep-part-0.json") == written);
  CHECK_THAT(with({"--work-dir", folder.path(), "--set", "budget=1"}).err, Contains("holds a sweep of another plan"));
  CHECK_THAT(with({"--executor", "slurm"}).err, Contains("--work-dir"));
}

TEST_CASE("a first plan takes the budget, the room and today's machine, and says what it assumed") {
  const Finished started = rackcast({"start", sample("jobs-1.csv"), "--gpu", "A100-SXM-80", "--budget", "90000",
                                     "--max-kw", "40", "--nodes", "2", "--gpus-per-node", "4"});
  const json plan = json::parse(started.out);
  CHECK(plan["budget"] == 90'000);
  CHECK(plan["site"]["max_it_kw"] == 40);
  CHECK(plan["today"] == json{{"nodes", 2}, {"gpus_per_node", 4}});
  CHECK_THAT(started.err, Contains("give --class") && !Contains("give --gpu"));
  CHECK(rackcast({"start", "--slurm", "no-such-folder"}).status == 2);
}

}  // namespace rackcast::test
