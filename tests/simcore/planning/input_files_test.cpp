#include "simcore/planning/plan/input_files.hpp"

#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

std::vector<std::string> input_names(const Plan& plan, const Folder& folder) {
  std::vector<std::string> names;
  for (const auto& file : input_files(plan)) names.push_back(file.lexically_relative(folder.path()).string());
  return names;
}

}  // namespace

TEST_CASE("a plan's input files are those of every key that can name one, each listed once") {
  const Folder folder;
  folder.write("model/config.json", "{}");
  const Plan plan = parse_plan(R"({"format": "rackcast-plan/1", "profile": ["new.json", "./old.json"],
      "workload": {"trace": ["jan.txt", "feb.txt"], "recorded_on": {"profile": "old.json"}},
      "services": [{"model": "./model", "requests": "requests.csv"}, {"model": "llama-3-70b", "users": 1}],
      "grant": {"funder": "funder.json"}, "tender": {"quotes": ["bid.xlsx"]}})",
                               "plan", folder.path(), catalog());
  CHECK(input_names(plan, folder) == std::vector<std::string>{"jan.txt", "feb.txt", "old.json", "./model/config.json",
                                                              "requests.csv", "funder.json", "bid.xlsx", "new.json"});
  CHECK(input_files(example_plan(catalog())).empty());
}

TEST_CASE("a Slurm folder's input files are found past malformed lines, loops and missing includes") {
  const Folder folder;
  folder.write("slurm.conf",
               "not a setting\nClusterName=hpc\nInclude gone.conf\nInclude %c.conf\nInclude more/*.conf\n");
  folder.write("hpc.conf", "Include slurm.conf\nInclude nodes.conf\n");
  folder.write("nodes.conf", "NodeName=n1\n");
  folder.write("more/a.conf", "");
  folder.write("notes.txt", "");
  const Plan plan{.scheduler{.slurm = folder.path()}};
  CHECK(input_names(plan, folder) == std::vector<std::string>{"slurm.conf", "gone.conf", "hpc.conf", "nodes.conf",
                                                              "more/a.conf", "gres.conf", "scontrol-show-node.txt",
                                                              "scontrol-show-partition.txt", "scontrol-show-config.txt",
                                                              "sacctmgr-assoc.txt", "sacctmgr-qos.txt",
                                                              "sacctmgr-events.txt", "sacctmgr-reservations.txt"});
}

TEST_CASE("an input file is recognised through links, and before it exists") {
  const Folder folder;
  const Plan plan{.workload{.traces = {folder.write("jobs.csv", "")}}, .scheduler{.slurm = folder.path() / "site"}};
  folder.write("site/slurm.conf", "");
  std::filesystem::create_hard_link(folder.path() / "jobs.csv", folder.path() / "same.csv");
  std::filesystem::create_directory_symlink("site", folder.path() / "link");
  const auto is_input = [&](const std::filesystem::path& file) {
    return std::ranges::any_of(input_files(plan), [&](const auto& input) { return is_same_file(input, file); });
  };
  CHECK(is_input(folder.path() / "same.csv"));
  CHECK(is_input(folder.path() / "link/slurm.conf"));
  CHECK(is_input(folder.path() / "link/sacctmgr-qos.txt"));
  CHECK_FALSE(is_input(folder.path() / "site/sweep.csv"));
}

}  // namespace rackcast::test
