// Other people's logs, with the answers that their publishers or other simulators give. Skipped where they are absent.
#include <nlohmann/json.hpp>

#include "hardware_db/support/files.hpp"
#include "simcore/compat/replay.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "tests/support/helpers.hpp"
#include "workloads/readers/pbs.hpp"
#include "workloads/readers/slurm/slurm_values.hpp"

namespace rackcast::test {

TEST_CASE("public logs give their known totals") {
  const auto traces = reference_data("data/traces");
  if (!traces) return;
  const auto found = [&](const char* name, const ReadOptions& options = {}) {
    return audit(read_trace({*traces / name}, options));
  };
  CHECK(found("sacct/xdmod-phillips.log.gz").jobs == 4046);
  CHECK(found("swf/kth-sp2.swf.gz").jobs == 28'475);
  CHECK(must(found("csv/thetagpu.csv.gz").observed_wait_s).mean == Approx(4593).margin(1));
  CHECK(must(found("csv/helios-venus.csv", {.map = {{"submit", "submit_time:us"}}}).gpu_hours) ==
        Approx(118'317.8).margin(0.1));
  CHECK(must(found("csv/alibaba-pods.csv.gz").gpu_hours) == Approx(51'470.7).margin(0.1));
  CHECK(found("pbs/pbspro-casper.log").jobs == 5);  // four jobs, one of them rerun
  CHECK(must(found("sacct-json/sarc_slurm_22_5_9.json").gpu_hours) == Approx(16 * 124'403 / 3600.0));
  CHECK_FALSE(found("sacct-json/slurmweb_25.11_slurmdb-job-gpus-completed.json").gpu_hours);
}

TEST_CASE("GPU counts agree with XDMoD's test cases") {
  const auto traces = reference_data("data/traces");
  if (!traces) return;
  for (const auto& pair : nlohmann::json::parse(read_file(*traces / "sacct/xdmod-tres-gpu-counts.json"))) {
    CHECK(Tres::parse(pair[0].get<std::string>()).gpus() == pair[1].get<double>());
  }
  for (const auto& pair : nlohmann::json::parse(read_file(*traces / "pbs/xdmod-gpu-counts.json"))) {
    CHECK(readers::parse_pbs_request(pair[0].get<std::string>()).gpus == pair[1].get<double>());
  }
}

TEST_CASE("every form of one sacct export, read together, counts each attempt once") {
  const auto forms = reference_data("data/traces/sacct-forms");
  if (!forms) return;
  std::vector<std::filesystem::path> files;
  for (const char* name :
       {"P.txt", "P-X-comma.txt", "P-X-epoch.txt", "all-P-X.txt", "fixed-wide-X.txt", "P-X-D.txt", "json.json.gz"})
    files.push_back(*forms / name);
  CHECK(must(audit(read_trace(files)).gpu_hours) * 3600 == Approx(1172));
}

TEST_CASE("reference schedules come out as their simulators gave them") {
  const auto logs = reference_data("data/traces/reference");
  if (!logs) return;
  ForkingSimulator simulator;
  const Trace philly = read_trace({*logs / "philly.fifo.csv.gz"});
  const auto schedule =
      replay_trace(philly, {UniformMachine{1, {}, 2490}, {.policy = PolicyKind::kFifo}}, simulator).schedule;
  CHECK(std::ranges::equal(philly.jobs, schedule, [&](const Job& job, const Outcome& outcome) {
    return job.wait == philly.jobs.front().submit + outcome.start - job.submit;
  }));
  const auto easy_wait = [&](const char* name, int processors) {
    return must(replay_trace(read_trace({*logs / name}), {UniformMachine{processors, 1}, {.policy = PolicyKind::kEasy}},
                             simulator)
                    .result.wait_s)
        .mean;
  };
  CHECK(easy_wait("kth-sp2.easy.swf.gz", 100) == Approx(6836.9).epsilon(0.005));
  CHECK(easy_wait("ctc-sp2.easy.swf.gz", 338) == Approx(14'272.6).epsilon(0.03));
}

TEST_CASE("replays wait as long as a real Slurm did") {
  const auto runs = reference_data("data/slurm-runs");
  if (!runs) return;
  ForkingSimulator simulator;
  std::vector<double> errors;
  for (const auto& run : std::filesystem::directory_iterator(*runs)) {
    Trace trace = read_trace({run.path() / "sacct.txt"});
    const double real = must(recorded_waits(trace, WaitFrom::kSubmit)).mean;
    for (Job& job : trace.jobs) job.wait.reset();
    errors.push_back(
        std::abs(must(replay_trace(trace, {{}, {.slurm = run.path()}, 20}, simulator).result.wait_s).mean / real - 1));
  }
  const WaitSummary spread = must(summarise_waits(errors));
  CHECK(spread.mean <= 0.08);
  CHECK(spread.max <= 0.20);
}

}  // namespace rackcast::test
