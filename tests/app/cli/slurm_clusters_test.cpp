#include <csignal>
#include <cstdlib>

#include "hardware_db/support/text.hpp"
#include "tests/support/program.hpp"

namespace rackcast::test {
namespace {

/// Mocks of a Slurm whose sbatch sends every array to the cluster "far". squeue lists the array there once. At the
/// next call the array's only task has run, unless the file "held" exists.
struct MockRemoteCluster {
  MockRemoteCluster() {
    add("sbatch", "printf '%s\\n' \"${@: -2}\" >task\necho 'sbatch: warning: low quota' >&2\necho '42;far'");
    add("scancel", "[[ $* == '--clusters=far 42' && -z $SCANCEL_STATE ]] && touch cancelled");
    add("squeue", R"(if [[ $* != *--clusters=far* ]]; then echo 'Invalid job id specified' >&2; exit 1; fi
echo 'CLUSTER: far'
if [[ -n $SQUEUE_STATES ]]; then exit; fi
if [[ -e held || ! -e listed ]]; then touch listed; echo '42_[0]'; exit; fi
mapfile -t task <task
[[ -e failing ]] || "${task[0]}" sweep-part "${task[1]}" 0)");
  }

  void add(const std::string& name, const std::string& body) const {
    const auto file = folder.write(name, "#!/bin/bash\ncd \"${0%/*}\"\necho " + name + " >>calls\n" + body + '\n');
    std::filesystem::permissions(file, std::filesystem::perms::owner_all);
  }

  [[nodiscard]] Running sweep() const {
    return Running({"sweep", "--example", "small-firm", "--set", "years=2", "--executor", "slurm", "--work-dir",
                    folder.path() / "work", "--sbatch=--clusters=near,far"},
                   [this](const char*) {
                     ::setenv("PATH", (folder.path().string() + ":/usr/bin:/bin").c_str(), 1);
                     ::setenv("SQUEUE_STATES", "RUNNING", 1);
                     ::setenv("SCANCEL_STATE", "RUNNING", 1);
                   });
  }

  [[nodiscard]] std::ptrdiff_t submissions() const {
    const std::string calls = read_file(folder.path() / "calls");
    return std::ranges::count(split(calls, '\n'), "sbatch");
  }

  Folder folder;
};

}  // namespace

TEST_CASE("a sweep on another Slurm cluster is submitted once, and followed there") {
  const MockRemoteCluster slurm;
  const Finished run = slurm.sweep().finish();
  CAPTURE(run.err);
  CHECK(run.status == 0);
  CHECK(slurm.submissions() == 1);
}

TEST_CASE("squeue's cluster heading is not taken for a task") {
  const MockRemoteCluster slurm;
  slurm.folder.write("failing", "");
  CHECK_THAT(slurm.sweep().finish().err, Contains("1 task failed every time"));
}

TEST_CASE("stopping a sweep cancels its jobs on the cluster that took them") {
  const MockRemoteCluster slurm;
  slurm.folder.write("held", "");
  const bool can_cancel = GENERATE(true, false);
  if (!can_cancel) slurm.add("scancel", "echo 'timed out'; exit 1");
  Running run = slurm.sweep();
  REQUIRE(eventually([&] { return std::filesystem::exists(slurm.folder.path() / "listed"); }));
  ::kill(run.id(), SIGTERM);
  CHECK_THAT(run.finish().err, Contains(can_cancel ? "42 on cluster far is cancelled" : "could not be cancelled"));
  CHECK(std::filesystem::exists(slurm.folder.path() / "cancelled") == can_cancel);
}

TEST_CASE("an sbatch that prints no job id is not reported as a rejection") {
  const MockRemoteCluster slurm;
  slurm.add("sbatch", "true");
  CHECK_THAT(slurm.sweep().finish().err, Contains("printed no job id"));
  CHECK(slurm.submissions() == 1);
}

}  // namespace rackcast::test
