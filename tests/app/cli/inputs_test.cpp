#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "tests/support/program.hpp"

namespace rackcast::test {
namespace {

namespace fs = std::filesystem;

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// A folder with a plan that reads one file of every kind. Commands run inside it, with its own personal catalogue.
struct PlanWithInputs {
  PlanWithInputs() {
    folder.write("jobs.csv", "submit,runtime,gpus,wait\n0,60,1,0\n90000,60,1,0\n");
    folder.write("other.csv", "submit,runtime,gpus,wait\n0,70,1,0\n90000,70,1,0\n");
    for (const std::string site : {"site", "site2"}) {
      folder.write(site + "/slurm.conf", "Include nodes.conf\nPriorityWeightAge=10\n");
      folder.write(site + "/nodes.conf", "NodeName=n1 Gres=gpu:8\n");
    }
    folder.write("site/sacctmgr-qos.txt", "Name|Priority\nnormal|0\n");
    folder.write("model/config.json", R"({"model_type": "llama", "num_hidden_layers": 4, "hidden_size": 512,
        "num_attention_heads": 8, "intermediate_size": 1024, "vocab_size": 1000})");
    folder.write("requests.csv", "timestamp,input_tokens,output_tokens\n0,100,10\n10,100,10\n20,100,10\n");
    folder.write("funder.json", read_file(sample("funder-1.json")));
    folder.write("profile.json", read_file(sample("profile-1.json")));
    folder.write("quote.xlsx", read_file(sample("response-1.xlsx")));
    folder.write("personal.json", R"({"format": "rackcast-entries/1", "entries": [
        {"kind": "gpu", "id": "L40S", "field": "price", "value": 7000, "currency": "EUR"}]})");
    write_plan("");
  }

  void write_plan(const std::string& more_keys) const {
    folder.write("plan.json", R"({"format": "rackcast-plan/1", )" + more_keys + R"(
        "workload": {"trace": "jobs.csv"}, "scheduler": {"slurm": "site"}, "profile": "profile.json",
        "services": [{"name": "chat", "model": "./model", "requests": "requests.csv"}],
        "grant": {"funder": "funder.json"}, "tender": {"quotes": ["quote.xlsx"]},
        "candidates": [{"nodes": [{"gpu": "L40S", "gpus_per_node": 4, "count": 2}]}]})");
  }

  [[nodiscard]] Finished run(const Words& arguments) const {
    const auto enter_folder = [this](const char*) {
      fs::current_path(folder.path());
      ::setenv("RACKCAST_CATALOG", "personal.json", 1);
      if (const int plan = ::open("plan.json", O_RDONLY); plan >= 0) ::dup2(plan, STDIN_FILENO);
    };
    return Running(arguments, enter_folder).finish();
  }

  /// Checks that the command refuses `out` as its last argument, and leaves the file as it was.
  void check_protected(const Words& command, const std::string& out) const {
    CAPTURE(command, out);
    const fs::path file = folder.path() / out;
    const auto content = [&] { return fs::exists(file) ? read_file(file) : "no file"; };
    const std::string before = content();
    const Finished refused = run(command + Words{out});
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, Contains("also an input"));
    CHECK(content() == before);
  }

  /// Replaces text with other text of the same length, and restores the file's modification time.
  void edit_unnoticed(const std::string& name, const std::string& from, const std::string& to) const {
    const fs::path file = folder.path() / name;
    const auto modified = fs::last_write_time(file);
    std::string text = read_file(file);
    folder.write(name, text.replace(text.find(from), to.size(), to));
    fs::last_write_time(file, modified);
  }

  Folder folder;
  const Words sweep{"sweep", "plan.json", "--set", "years=2,3"};
};

}  // namespace

TEST_CASE_METHOD(PlanWithInputs, "no command overwrites a file that its plan reads") {
  const Words command = GENERATE(Words{"sweep", "plan.json", "--set", "years=2", "--out"},
                                 Words{"sweep", "-", "--set", "years=2", "--cache", "cache", "--out"},
                                 Words{"inspect", "--plan", "plan.json", "other.csv", "--out"},
                                 Words{"replay", "--plan", "plan.json", "--slurm", "site2", "--jobs-out"});
  for (const char* input : {"plan.json", "jobs.csv", "site/slurm.conf", "site/nodes.conf", "site/sacctmgr-qos.txt",
                            "site/sacctmgr-assoc.txt", "model/config.json", "requests.csv", "funder.json",
                            "profile.json", "quote.xlsx", "personal.json"})
    check_protected(command, input);
}

TEST_CASE_METHOD(PlanWithInputs, "an input is recognised under any other name") {
  const fs::path& root = folder.path();
  fs::create_symlink("site/nodes.conf", root / "symbolic");
  fs::create_symlink("site/sacctmgr-assoc.txt", root / "dangling");
  fs::create_hard_link(root / "site/nodes.conf", root / "hard");
  fs::create_directory_symlink("site", root / "linked");
  for (const char* name : {"symbolic", "dangling", "hard", "linked/slurm.conf", "model/../site/./slurm.conf"})
    check_protected(sweep + Words{"--out"}, name);
  CHECK(run(sweep + Words{"--out", "site/sweep.csv"}).status == 0);
  CHECK(run(sweep + Words{"--out", "site/sweep.csv"}).status == 0);  // an earlier output is not an input
}

TEST_CASE_METHOD(PlanWithInputs, "no command overwrites a file that a flag makes it read") {
  folder.write("profile2.json", read_file(sample("profile-1.json")));
  check_protected(sweep + Words{"--profile", "profile2.json", "--out"}, "profile2.json");
  check_protected(sweep + Words{"--set", "scheduler.slurm=site,site2", "--out"}, "site2/nodes.conf");
  check_protected(sweep + Words{"--work-dir", "work", "--out"}, "work/sweep-plan.json");
  check_protected(sweep + Words{"--work-dir", "work", "--out"}, "work/sweep-part-0.json");
  check_protected({"replay", "jobs.csv", "--slurm", "site2", "--jobs-out"}, "site2/nodes.conf");
  check_protected({"start", "--slurm", "site2", "--out"}, "site2/sacctmgr-qos.txt");
  check_protected({"optimize", "plan.json", "--out"}, "site/sacctmgr-assoc.txt");

  folder.write("cases.csv", "gpu,model,requests\nL4,./model,requests.csv\n");
  for (const char* input : {"cases.csv", "model/config.json", "requests.csv", "profile.json", "personal.json"})
    check_protected({"estimate", "inference", "--cases", "cases.csv", "--profile", "profile.json", "--out"}, input);
  folder.write("probe.json", read_file(sample("probe-1-h100.json")));
  check_protected({"calibrate", "probe.json", "--out"}, "probe.json");
  check_protected({"refit", "--tables", ".", "--out"}, "cases.csv");
  check_protected({"schema", "--out"}, "personal.json");
  check_protected({"generate", "--gpu-hours-per-month", "9", "--group", "a:mcmc", "--out"}, "personal.json");
}

TEST_CASE_METHOD(PlanWithInputs, "export overwrites no input, and checks its output when it has a cache too") {
  folder.write("quote2.xlsx", read_file(sample("response-1.xlsx")));
  for (const char* input : {"quote.xlsx", "quote2.xlsx"})
    check_protected({"export", "plan.json", "--document", "quotes", "--quote", "quote2.xlsx", "--out"}, input);
  fs::create_symlink("site/nodes.conf", folder.path() / "report.pdf");
  check_protected({"export", "plan.json", "--out"}, "report.pdf");
  fs::create_symlink("../jobs.csv", folder.path() / "model/page-002.png");
  CHECK_THAT(run({"export", "plan.json", "--out", "model/"}).err, Contains("also an input"));

  fs::create_directory(folder.path() / "folder.pdf");
  const Finished refused = run({"export", "plan.json", "--cache", "cache", "--progress", "--out", "folder.pdf"});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains("cannot be written") && !Contains("progress"));
}

TEST_CASE_METHOD(PlanWithInputs, "a sweep does not resume after any input changes, even with the same size and time") {
  const Words resumable = sweep + Words{"--set", "workload.trace=jobs.csv,other.csv", "--work-dir", "work"};
  const Finished first = run(resumable);
  REQUIRE(first.status == 0);
  const std::vector<std::array<std::string, 4>> edits{{"jobs.csv", "60", "90", "jobs.csv has changed"},
                                                      {"other.csv", "70", "90", "other.csv has changed"},
                                                      {"site/slurm.conf", "10", "20", "slurm.conf has changed"},
                                                      {"site/nodes.conf", ":8", ":4", "nodes.conf has changed"},
                                                      {"site/sacctmgr-qos.txt", "|0", "|5", "qos.txt has changed"},
                                                      {"model/config.json", ": 4", ": 8", "config.json has changed"},
                                                      {"requests.csv", "100", "900", "requests.csv has changed"},
                                                      {"profile.json", "2026", "2025", "profile.json has changed"},
                                                      {"personal.json", "7000", "9000", "personal catalogue"}};
  for (const auto& [file, from, to, reason] : edits) {
    edit_unnoticed(file, from, to);
    const Finished refused = run(resumable);
    CHECK(refused.status == 2);
    CHECK(refused.out.empty());
    CHECK_THAT(refused.err, Contains(reason));
    edit_unnoticed(file, to, from);
  }
  folder.write("jobs.csv", read_file(folder.path() / "jobs.csv"));  // a new time alone is not a change
  CHECK(run(resumable).out == first.out);
  folder.write("site/sacctmgr-assoc.txt", "Account|User|Share\nlab||1\n");
  CHECK_THAT(run(resumable).err, Contains("sacctmgr-assoc.txt has changed"));
}

TEST_CASE_METHOD(PlanWithInputs, "a sweep does not resume after the plan's date is changed or removed") {
  const Words resumable = sweep + Words{"--work-dir", "work"};
  write_plan(R"("as_of": "2026-01-01",)");
  REQUIRE(run(resumable).status == 0);
  write_plan(GENERATE(R"("as_of": "2028-01-01",)", ""));
  CHECK_THAT(run(resumable).err, Contains("holds a sweep of another plan"));
}

TEST_CASE_METHOD(PlanWithInputs, "a sweep's task saves no rows if an input changed while it was queued") {
  REQUIRE(run(sweep + Words{"--work-dir", "work"}).status == 0);
  fs::remove(folder.path() / "work/sweep-part-1.json");
  edit_unnoticed("jobs.csv", "60", "90");
  CHECK_THAT(run({"sweep-part", "work", "1"}).err, Contains("jobs.csv has changed"));
  CHECK_FALSE(fs::exists(folder.path() / "work/sweep-part-1.json"));
}

TEST_CASE_METHOD(PlanWithInputs, "a sweep that starts afresh in a used folder ignores the old parts") {
  REQUIRE(run(sweep + Words{"--work-dir", "work"}).status == 0);
  fs::remove(folder.path() / "work/sweep-inputs.txt");
  const Words other{"sweep", "plan.json", "--set", "years=6,7"};
  CHECK(run(other + Words{"--work-dir", "work"}).out == run(other).out);
}

}  // namespace rackcast::test
