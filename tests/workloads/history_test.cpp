#include <fmt/core.h>

#include "tests/support/helpers.hpp"
#include "workloads/audit.hpp"
#include "workloads/history/reconstruct.hpp"
#include "workloads/synthesis/resample.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast::test {
namespace {

/// One row of sacct. Times are in seconds from the start of the log.
struct LoggedRun {
  std::string id, user;
  int submit = 0, eligible = 0, start = 0, end = 0;
  std::string state = "COMPLETED";
  std::string options;
};

Trace reconstructed(const std::vector<LoggedRun>& runs) {
  constexpr int kEpoch = 1'780'000'000;
  std::string text = "JobID|User|Submit|Eligible|Start|End|AllocTRES|State|JobName|SubmitLine\n";
  for (const LoggedRun& run : runs) {
    text += fmt::format("{}|{}|{}|{}|{}|{}|gres/gpu=2|{}|run|sbatch {} job.sh\n", run.id, run.user, kEpoch + run.submit,
                        kEpoch + run.eligible, kEpoch + run.start, kEpoch + run.end, run.state, run.options);
  }
  Trace trace = trace_of(text);
  reconstruct_jobs(trace);
  return trace;
}

/// Lists the dependencies as "job<predecessor".
std::vector<std::string> links_of(const Trace& trace) {
  std::vector<std::string> links;
  links.reserve(trace.dependencies.size());
  for (const auto& [job, predecessor] : trace.dependencies)
    links.push_back(trace.jobs.at(job).id + '<' + trace.jobs.at(predecessor).id);
  std::ranges::sort(links);
  return links;
}

using Links = std::vector<std::string>;

}  // namespace

TEST_CASE("the attempts of a preempted job are one job, which waited until its first start") {
  const Trace trace = reconstructed({{"1", "ana", 0, 0, 10, 910, "PREEMPTED"},
                                     {"2", "bo", 900, 900, 911, 2000},
                                     {"1", "ana", 910, 1031, 2000, 2900, "PREEMPTED"},
                                     {"1", "ana", 2900, 3021, 3100, 6700}});
  REQUIRE(trace.jobs.size() == 2);
  CHECK(trace.jobs[0].wait == Seconds(10));
  CHECK(trace.jobs[0].runtime == kHour);
  CHECK(trace.jobs[0].preemptions == 2);
  CHECK(trace.requeued_jobs_resume == false);
  CHECK(trace.preempted_gpu_hours == Approx(2 * 1800.0 / 3600));
  CHECK(trace.rows == trace.jobs.size() + trace.skipped.at("later attempt of a preempted job"));
  CHECK(audit(trace).peak_in_use == 2);
}

TEST_CASE("jobs whose last attempt is their shortest have resumed from checkpoints") {
  const Trace trace = reconstructed({{"1", "ana", 0, 0, 0, 3000, "PREEMPTED"}, {"1", "ana", 3000, 3121, 4000, 4600}});
  CHECK(trace.jobs.at(0).runtime == kHour);
  CHECK(trace.requeued_jobs_resume == true);
  CHECK(trace.preempted_gpu_hours == 0);
}

TEST_CASE("a reused job id is not an attempt") {
  const Trace trace =
      reconstructed({{"1", "ana", 0, 0, 0, 100, "PREEMPTED"}, {"1", "ana", 900'000, 900'000, 900'000, 900'500}});
  CHECK(trace.jobs.size() == 2);
  CHECK_FALSE(trace.requeued_jobs_resume);
}

TEST_CASE("a held job depends on the job of its user that ended as it became eligible") {
  const Trace trace = reconstructed({{"1", "ana", 0, 0, 0, 100},
                                     {"2", "bo", 0, 0, 0, 300},
                                     {"3", "ana", 1, 101, 101, 200},
                                     {"4", "ana", 1, 240, 240, 260},               // released by the next full cycle
                                     {"5", "ana", 2, 300, 300, 400, "COMPLETED"},  // 40 s after job 4
                                     {"6", "cy", 2, 300, 300, 400},                // another user's job ended then
                                     {"7", "ana", 150, 230, 500, 600},             // submitted long after job 3
                                     {"8", "ana", 3, 5000, 5000, 5100}});          // held until a time
  CHECK(links_of(trace) == Links{"3<1", "4<3", "5<4"});
}

TEST_CASE("stated dependencies name jobs, tasks and whole arrays") {
  const Trace trace = reconstructed({{"1_1", "ana", 0, 0, 0, 100},
                                     {"1_2", "ana", 0, 0, 0, 200},
                                     {"4", "ana", 500, 500, 500, 600, "COMPLETED", "--dependency=afterok:1"},
                                     {"5", "bo", 501, 600, 600, 700, "COMPLETED", "-d afterany:1_2,afterok:4:999"},
                                     {"6_2", "ana", 502, 502, 502, 800, "COMPLETED", "-d aftercorr:1"},
                                     {"8", "ana", 503, 600, 600, 900, "COMPLETED", "--dependency=afterok:5?afterok:4"},
                                     {"9", "ana", 504, 504, 504, 950, "COMPLETED", "--dependency=after:8"},
                                     {"10", "cy", 505, 505, 505, 700, "COMPLETED", "--dependency=singleton"},
                                     {"11", "cy", 506, 700, 700, 800, "COMPLETED", "--dependency=singleton"}});
  CHECK(links_of(trace) == Links{"11<10", "4<1_1", "4<1_2", "5<1_2", "5<4", "6_2<1_2", "8<4"});
}

TEST_CASE("a stated hold, or the end of some task of an array, is not taken for a dependency") {
  const Trace trace = reconstructed({{"1_1", "ana", 0, 0, 0, 100},
                                     {"1_2", "ana", 0, 0, 0, 200},
                                     {"4", "ana", 1, 100, 100, 150},
                                     {"5", "ana", 1, 200, 200, 250, "COMPLETED", "--begin=now+199"},
                                     {"6", "ana", 1, 200, 200, 350, "COMPLETED", "-H"},
                                     {"7", "ana", 1, 200, 200, 450}});
  CHECK(links_of(trace) == Links{"7<1_2"});
}

TEST_CASE("a job waits for every attempt of a predecessor whose node failed") {
  const Trace trace = reconstructed({{"1", "ana", 0, 0, 0, 100, "NODE_FAIL"},
                                     {"2", "ana", 1, 900, 900, 950, "COMPLETED", "-d afterok:1"},
                                     {"1", "ana", 100, 221, 500, 900}});
  CHECK(links_of(trace) == Links{"2<1", "2<1"});
  CHECK(trace.jobs.at(1).waited_on_jobs);
}

TEST_CASE("an array whose tasks became eligible as others ended has a throttle") {
  std::vector<LoggedRun> runs;
  for (int task = 0; task < 7; ++task) {
    const int start = task / 3 * 100;
    runs.push_back({fmt::format("1_{}", task), "ana", 0, start, start, start + 100});
    runs.push_back({fmt::format("2_{}", task), "bo", 0, 0, start, start + 100});  // these only waited for nodes
  }
  const Trace trace = reconstructed(runs);
  for (const Job& job : trace.jobs) CHECK(job.array_throttle == (job.id.starts_with("1_") ? 3 : 0));
  CHECK(trace.jobs[0].array != trace.jobs[1].array);
  CHECK(trace.dependencies.empty());
}

TEST_CASE("dependencies survive filtering, growth and anonymising") {
  std::vector<LoggedRun> runs;
  for (int chain = 0; chain < 40; ++chain) {
    const int at = chain * 100'000;
    const std::string user = fmt::format("u{}", chain % 7);
    runs.push_back({fmt::format("{}", 2 * chain + 1), user, at, at, at, at + 500});
    runs.push_back({fmt::format("{}", 2 * chain + 2), user, at, at + 500, at + 500, at + 600});
  }
  Trace trace = reconstructed(runs);
  trace.skip_jobs("left out", [](const Job& job) { return job.id == "1"; });
  REQUIRE(trace.dependencies.size() == 39);
  resample(trace, 3, 1);
  anonymise(trace);
  CHECK(trace.dependencies.size() == 117);
  for (const auto& [job, predecessor] : trace.dependencies) {
    CHECK(trace.jobs[job].submit == trace.jobs[predecessor].submit);
    CHECK(trace.jobs[job].user == trace.jobs[predecessor].user);
    CHECK(trace.jobs[job].runtime == Seconds(100));
  }
}

}  // namespace rackcast::test
