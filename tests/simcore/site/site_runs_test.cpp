#include "tests/simcore/site/small_sites.hpp"

// Replays of logs from a real Slurm 22.05, against the waits that it gave.
namespace rackcast::test {
namespace {

ReplayResult replay_of_run(const std::filesystem::path& log, const std::filesystem::path& site) {
  ForkingSimulator simulator;
  return replay_trace(load_workload({.traces{log / "sacct.txt"}}), {{}, {.slurm = site}, 20}, simulator).result;
}

double wait_error(const ReplayResult& replayed, const ReplayResult& real) {
  return std::abs(must(replayed.wait_s).mean / must(real.observed_wait_s).mean - 1);
}

}  // namespace

TEST_CASE("preemption and maintenance give the waits that a real Slurm gave") {
  const auto runs = reference_data("data/site-runs");
  if (!runs) return;
  double waits = 0;
  for (const char* name : {"preempt-a", "preempt-b", "condo-a", "condo-b"}) {
    const ReplayResult result = replay_of_run(*runs / name, *runs / name);
    waits += wait_error(result, result) / 4;
    CHECK(result.preemptions == Approx(result.observed_preemptions).epsilon(0.25));
  }
  CHECK(waits <= 0.15);
  for (const char* name : {"maint-a", "maint-b"}) {
    const ReplayResult result = replay_of_run(*runs / name, *runs / name);
    CHECK(wait_error(result, result) <= 0.15);
  }
}

TEST_CASE("a log of chains and arrays on six nodes predicts nine, and the reverse") {
  const auto runs = reference_data("data/site-runs");
  if (!runs) return;
  double error = 0;
  for (const std::string seed : {"-a", "-b"}) {
    const ReplayResult grown = replay_of_run(*runs / ("chains6" + seed), *runs / ("chains9" + seed));
    const ReplayResult shrunk = replay_of_run(*runs / ("chains9" + seed), *runs / ("chains6" + seed));
    error += (wait_error(grown, shrunk) + wait_error(shrunk, grown)) / 4;
  }
  CHECK(error <= 0.12);
}

TEST_CASE("the inferred dependencies are those that the submit lines state") {
  const auto runs = reference_data("data/site-runs");
  if (!runs) return;
  for (const char* name : {"chains6-a", "chains6-b", "chains9-a", "chains9-b"}) {
    const Trace inferred = load_workload({.traces{*runs / name / "sacct.txt"}});
    const Trace stated = load_workload({.traces{*runs / name / "sacct.txt", *runs / name / "sacct-submit-lines.txt"}});
    CHECK(std::ranges::equal(inferred.dependencies, stated.dependencies, [](const Dependency& a, const Dependency& b) {
      return a.job == b.job && a.predecessor == b.predecessor;
    }));
  }
}

}  // namespace rackcast::test
