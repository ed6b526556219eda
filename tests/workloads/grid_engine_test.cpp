#include <fmt/core.h>

#include "tests/support/helpers.hpp"
#include "workloads/audit.hpp"

namespace rackcast::test {
namespace {

/// A job of one hour on four slots, after a wait of one minute.
struct AccountingRecord {
  std::string times = "1772438400:1772438460:1772442060";
  int failed = 0, task = 0;
  std::string category = "-l gpu=2,h_rt=7200 -pe smp 4", tail = "NONE:8100000.0:0:0";

  [[nodiscard]] std::string line() const {
    return fmt::format(
        "gpu.q:n7:bio:ana:fit:501:sge:0:{}:{}:0:3600:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:NONE:dept:smp:4:{}:0:0:0:{}:0.0:"
        "{}\n",
        times, failed, task, category, tail);
  }
};

}  // namespace

TEST_CASE("Grid Engine: each variant of a record gives the same job") {
  const std::string text = GENERATE(
      "# Version: 8.1.9\n#\n" + AccountingRecord{}.line(),
      (AccountingRecord{.category = "-U staff -l h_rt=2:00:00,gpu_card=2 -soft -l gpu=8", .tail = "NONE:0"}.line()),
      (AccountingRecord{.times = "1772438400000:1772438460000:1772442060000",
                        .tail = "NONE:0:0:0:NONE:NONE:0:0:login:/home:qsub fit.sh:3600.0:12"}
           .line()),
      std::string(
          R"({"job_number":501,"task_number":0,"start_time":1772438460000000,"end_time":1772442060000000,)"
          R"("owner":"ana","group":"bio","account":"sge","qname":"gpu.q","granted_pe":"smp","slots":4,)"
          R"("submission_time":1772438400000000,"pe_taskid":"NONE","failed":0,"usage":{"rusage":{"ru_utime":1}},)"
          R"("category":"-scope global -hard -l gpu=2,h_rt=7200"})"));
  CAPTURE(text);
  const Trace trace = trace_of(text);
  CHECK(trace.format == "grid-engine");
  CHECK(trace.rows == 1);
  const Job& job = trace.jobs.at(0);
  CHECK(std::tuple(job.id, job.submit, must(job.wait), job.runtime, must(job.time_limit)) ==
        std::tuple("501", Seconds(1772438400), kMinute, kHour, 2 * kHour));
  CHECK(std::tuple(must(job.gpus), must(job.cpus)) == std::tuple(2.F, 4.F));
  CHECK(trace.labels[job.user] + trace.labels[job.account] + trace.labels[job.partition] == "anabiogpu.q");
  CHECK_THAT(joined(trace.warnings), Contains("counted once for the job"));
}

TEST_CASE("Grid Engine: a parallel job's tasks and failed starts are no jobs, and a rescheduled run is an attempt") {
  const Trace trace = trace_of(AccountingRecord{.failed = 25, .task = 3, .tail = "NONE:0:7:0"}.line() +
                               AccountingRecord{.times = "1772438400:1772442120:1772445720", .task = 3}.line() +
                               AccountingRecord{.tail = "1.n8:0:0:0"}.line() +
                               AccountingRecord{.times = "1772438400:0:0", .failed = 26}.line() + "gpu.q:n7:bio\n");
  REQUIRE(trace.jobs.size() == 2);
  CHECK(std::tuple(trace.jobs[0].id, trace.jobs[0].ended, trace.labels[trace.jobs[0].reservation]) ==
        std::tuple("501_3", RunEnd::kRequeued, "7"));
  CHECK(trace.jobs[1].eligible == Seconds(1772442060));
  CHECK(trace.skipped == std::map<std::string, std::size_t>{
                             {"task of a parallel job", 1}, {"never started", 1}, {"not an accounting record", 1}});
}

TEST_CASE("Grid Engine: a fraction of a GPU is requested for each slot") {
  CHECK(audit(trace_of(AccountingRecord{.category = "-l gpus=0.25"}.line())).gpu_hours == 1);
}

}  // namespace rackcast::test
