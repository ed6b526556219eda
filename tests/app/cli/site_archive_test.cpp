#include "workloads/readers/slurm/site_archive.hpp"

#include <nlohmann/json.hpp>

#include "hardware_db/support/archive.hpp"
#include "hardware_db/support/limits.hpp"
#include "simcore/planning/comparison/starter.hpp"
#include "simcore/planning/plan/input_files.hpp"
#include "simcore/planning/plan/slurm/site_plan.hpp"
#include "tests/support/program.hpp"
#include "tests/support/site_archives.hpp"

namespace rackcast::test {
namespace {

/// Runs a command with --json, and returns its answer.
nlohmann::json answer_for_site(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const Finished run = rackcast(std::move(arguments));
  CAPTURE(run.err);
  REQUIRE(run.status == 0);
  return nlohmann::json::parse(run.out);
}

}  // namespace

TEST_CASE("a site archive is read however it was packed, and so is its folder") {
  const Folder folder;
  pack_site(folder, small_site());
  pack(folder.path() / "site", ".", folder.path() / "flat.tar.gz");
  pack(folder.path(), "site", folder.path() / "plain.tar");
  std::filesystem::copy(folder.path() / "site.tar.gz", folder.path() / "renamed");
  const auto site = folder.path() / GENERATE("site.tar.gz", "flat.tar.gz", "plain.tar", "renamed", "site");
  CAPTURE(site);
  CHECK(read_trace({site}).jobs.size() == 2);
  CHECK(read_trace({site / "sacct.txt"}).jobs.size() == 2);
  CHECK(preview_trace(site, {}).rows.size() == 2);
  CHECK(read_slurm_site(site).config.qos.at(0).priority == 7);
  CHECK(kind_of_file(site) == FileKind::kTrace);
  CHECK(file_exists(site / "gres.conf"));
  CHECK_FALSE(file_exists(site / "sacctmgr-assoc.txt"));
}

TEST_CASE("an archive's times are in its own time zone, unless another is given") {
  const Folder folder;
  const auto site = pack_site(folder, small_site());
  const auto first_submit = [&](const ReadOptions& options) {
    const Trace trace = read_trace({site}, options);
    return must(trace.origin) + trace.jobs.front().submit;
  };
  CHECK(read_trace({site}).time_zone == "Europe/Zurich");
  CHECK(first_submit({.time_zone = "UTC"}) - first_submit({}) == kHour);
}

TEST_CASE("an archive is both the trace and the Slurm folder, unless flags name a cluster") {
  const Folder folder;
  const std::string site = pack_site(folder, small_site());
  const auto mean_wait = [](std::vector<std::string> arguments) {
    return answer_for_site(std::move(arguments)).at("wait_s").at("mean").get<double>();
  };
  CHECK(mean_wait({"replay", site, "--backtest"}) == Approx(270).margin(30));
  CHECK(mean_wait({"replay", folder.path() / "site/sacct.txt", "--slurm", site}) == Approx(270).margin(30));
  CHECK(mean_wait({"replay", site, "--nodes", "2", "--gpus-per-node", "2"}) < 30);
  const auto larger = folder.write("larger.conf", "NodeName=n[1-2] CPUs=8 Gres=gpu:2\nPartitionName=gpu Nodes=ALL\n");
  CHECK(mean_wait({"replay", site, "--slurm", larger}) < 30);
  CHECK_THAT(answer_for_site({"estate", site}).dump(), Contains("H200"));
}

TEST_CASE("a plan that is started from an archive has its jobs, rules, nodes and time zone") {
  const Folder folder;
  const std::string site = pack_site(folder, small_site());
  const auto file = folder.path() / "plan.json";
  const bool rules_only = GENERATE(false, true);
  std::vector<std::string> arguments{"start", site, "--years", "0.1", "--out", file};
  if (rules_only) arguments.emplace_back("--rules-only");
  answer_for_site(arguments);
  const Plan plan = load_plan(file, catalog());
  CHECK(plan.scheduler.slurm == site);
  CHECK(plan.workload.reading.time_zone == "Europe/Zurich");
  CHECK(plan.existing.has_value() != rules_only);
  CHECK(input_files(plan) == std::vector<std::filesystem::path>{site});
  CHECK_THAT(rackcast({"start", "--rules-only"}).err, Contains("Give --slurm or a site archive"));
}

TEST_CASE("only an archive with a configuration becomes a plan's Slurm folder") {
  const Folder folder;
  Members members = small_site();
  Plan plan{.today = UniformMachine{}};
  use_traces(plan, {pack_site(folder, members)});
  CHECK((plan.scheduler.slurm && !plan.today && plan.workload.reading.time_zone == "Europe/Zurich"));

  members.erase("slurm.conf");
  plan = {.today = UniformMachine{}};
  use_traces(plan, {pack_site(folder, members)});
  CHECK((!plan.scheduler.slurm && plan.today));
}

TEST_CASE("an archive and the files of its folder are never overwritten") {
  const Folder folder;
  const std::string site = pack_site(folder, small_site());
  const auto unpacked = folder.path() / "site";
  CHECK_THAT(rackcast({"inspect", site, "--out", site}).err, Contains("also an input"));
  CHECK_THAT(rackcast({"inspect", unpacked, "--out", unpacked / "sacct.txt"}).err, Contains("also an input"));
  CHECK_THAT(rackcast({"replay", unpacked, "--jobs-out", unpacked / "slurm.conf"}).err, Contains("also an input"));
  CHECK_THAT(rackcast({"replay", unpacked, "--slurm", site, "--jobs-out", site}).err, Contains("also an input"));
}

TEST_CASE("slurm.conf includes members of its archive, and nothing from outside it") {
  const Folder folder;
  Members members{{"slurm.conf", "Include /etc/slurm/conf.d/*.conf\n"},
                  {"conf.d/a.conf", "NodeName=a\n"},
                  {"conf.d/b.conf", "NodeName=b\n"},
                  {"conf.d/old/c.conf", "NodeName=c\n"}};
  CHECK(read_slurm_site(pack_site(folder, members)).nodes.size() == 2);
  members["slurm.conf"] = "Include " + folder.write("outside.conf", "NodeName=d\n").string();
  CHECK_THROWS_WITH(read_slurm_site(pack_site(folder, members)), Contains("is missing"));
  members["slurm.conf"] = "Include slurm.conf\n";
  CHECK_THROWS_WITH(read_slurm_site(pack_site(folder, members)), Contains("includes itself"));
}

TEST_CASE("messages about an archive name its member, and repeat the script's warnings") {
  const Folder folder;
  Members members = small_site();
  members["collection.txt"] += "warning=Only some jobs are visible.\n";
  members["sacctmgr-qos.txt"] = "Name|Priority\nnormal|high\n";
  const auto site = pack_site(folder, members);
  CHECK_THAT(joined(read_trace({site}).warnings), Contains("site.tar.gz: Only some jobs are visible."));
  CHECK_THAT(joined(read_trace({site, folder.path() / "site"}).warnings), Contains("several archives"));
  CHECK_THROWS_WITH(read_slurm_site(site), Contains("site.tar.gz/sacctmgr-qos.txt: line 2"));
  CHECK_THROWS_WITH(read_file(site / "other.txt"), Contains("site.tar.gz/other.txt: the archive has no such member"));

  members.erase("sacct.txt");
  CHECK_THROWS_WITH(read_trace({pack_site(folder, members)}), Contains("no sacct.txt") && Contains("Only some jobs"));
  members = small_site();
  members["collection.txt"] = "format=rackcast-site/2\n";
  CHECK_THROWS_WITH(read_trace({pack_site(folder, members)}), Contains("collection.txt: line 1") && Contains("Update"));
  members["collection.txt"] = "time_zone=Mars/Olympus\n";
  CHECK_THROWS_WITH(read_trace({pack_site(folder, members)}), Contains("unknown time zone"));
  CHECK(rackcast({"inspect", site, "--time-zone", "UTC"}).status == 0);
}

TEST_CASE("an archive that is cut short or changed is refused") {
  const Folder folder;
  const std::string whole = read_file(pack_site(folder, small_site()));
  const auto is_refused = [&](const std::string& bytes) {
    const auto damaged = folder.write("damaged.tar.gz", bytes);
    CHECK_THROWS_WITH(read_trace({damaged}), Contains("damaged.tar.gz: the archive is damaged"));
    CHECK_THROWS_WITH(read_slurm_site(damaged), Contains("damaged.tar.gz: the archive is damaged"));
  };
  for (const std::size_t size : {std::size_t{5}, whole.size() / 2, whole.size() - 1}) is_refused(whole.substr(0, size));
  constexpr std::size_t kTrailerBytes = 8;  // gzip ends with a checksum and a length
  for (const std::size_t at : {whole.size() / 2, whole.size() - kTrailerBytes}) {
    std::string changed = whole;
    changed[at] = static_cast<char>(~changed[at]);
    is_refused(changed);
  }
  is_refused("JobID|Submit\n");
}

TEST_CASE("an archive's members have the size limits of files, and links are not followed") {
  const Folder folder;
  const auto site = pack_site(folder, small_site());
  const auto conf = folder.path() / "site/slurm.conf";
  std::filesystem::resize_file(conf, limit::kFileBytes + limit::kMebibyte);
  CHECK_THROWS_WITH(read_slurm_site(pack(folder.path(), "site", folder.path() / "large.tar")),
                    Contains("large.tar/slurm.conf: larger than 64 MiB"));
  CHECK_THROWS_WITH(read_trace({pack(folder.path(), "site", site)}), Contains("400 times its size"));

  std::filesystem::remove(conf);
  std::filesystem::create_symlink(folder.write("outside.conf", "NodeName=d\n"), conf);
  CHECK_THROWS_WITH(read_slurm_site(pack(folder.path(), "site", site)), Contains("is a link"));
}

}  // namespace rackcast::test
