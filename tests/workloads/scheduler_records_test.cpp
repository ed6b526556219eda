// Records that schedulers write in unusual situations.
#include <fmt/core.h>

#include "hardware_db/support/text.hpp"
#include "tests/support/helpers.hpp"
#include "workloads/audit.hpp"
#include "workloads/readers/slurm/slurm_values.hpp"

namespace rackcast::test {

TEST_CASE("a runaway job is cut to its time limit in every format") {
  // It started 100 days before the last time in the file, with a limit of one day.
  const std::string text = GENERATE(
      as<std::string>{},
      "JobID|Submit|Start|End|Elapsed|Timelimit|AllocTRES\n1|1772445600|1772445600|Unknown|100-00:00:00|1-00:00:00|"
      "gres/gpu=8\n",
      "JobID|Submit|Start|Elapsed|Timelimit|AllocTRES|State\n1|1772445600|1772445600|100-00:00:00|1-00:00:00|gres/"
      "gpu=8|RUNNING\n",
      "JobID|Submit|Start|End|Timelimit|AllocTRES\n1|1772445600|1772445600|Unknown|1-00:00:00|gres/gpu=8\n"
      "2|1781085600|1781085600|1781085601|10|cpu=1\n",
      R"({"jobs": [{"state": {"current": ["RUNNING"]}, "time": {"submission": 9, "start": 9, "elapsed": 8640000, "limit": 1440}}]})",
      "01/01/2026 00:00:00;S;1.srv;ctime=9 start=9 Resource_List.walltime=24:00:00\n04/11/2026 "
      "00:00:00;Q;2.srv;queue=a\n",
      "submit,start,end,limit,gpus\n0,0,,86400,8\n8640000,8640000,8640001,60,1\n",
      "submit,runtime,limit,gpus,state\n0,8640000,86400,8,Running\n");
  CAPTURE(text);
  const Trace trace = trace_of(text);
  CHECK(trace.jobs.at(0).runtime == kDay);
  CHECK_THAT(joined(trace.warnings), Contains("runaway") && Contains("cut to its limit"));
}

TEST_CASE("a long job is counted in full if it has ended, and with a warning if it has no limit") {
  const auto read = [](const std::string& row) {
    return trace_of("JobID|Submit|Start|Elapsed|Timelimit|NCPUS|State\n" + row);
  };
  CHECK(read("1|1772445600|1772445600|100-00:00:00|60|1|COMPLETED\n").jobs.at(0).runtime == 100 * kDay);
  const Trace unlimited = read("1|1772445600|1772445600|100-00:00:00|UNLIMITED|1|RUNNING\n");
  CHECK(unlimited.jobs.at(0).runtime == 100 * kDay);
  CHECK_THAT(joined(unlimited.warnings), Contains("runaway"));
}

TEST_CASE("a MIG profile is a share of the GPU that has it") {
  const auto [type, share] = GENERATE(table<std::string, double>({{"1g.6gb+me", 0.25},
                                                                  {"a30_4g.24gb", 1},
                                                                  {"1g.24gb+gfx", 0.25},
                                                                  {"2g.48gb", 0.5},
                                                                  {"4g.96gb", 1},
                                                                  {"rtx_pro_5000_1g.24gb", 0.5},
                                                                  {"gh200_1g.24gb", 1.0 / 7},
                                                                  {"2g.24gb", 2.0 / 7},
                                                                  {"1g.12gb", 1.0 / 7},
                                                                  {"4g.48gb", 4.0 / 7},
                                                                  {"1g.10gb+me", 1.0 / 7},
                                                                  {"3g.71gb", 3.0 / 7},
                                                                  {"7g.180gb", 1},
                                                                  {"1c.3g.20gb", 1.0 / 7},
                                                                  {"A100_2G_10GB", 2.0 / 7},
                                                                  {"a100-3g20gb", 3.0 / 7},
                                                                  {"v100_32g", 1},
                                                                  {"a100_80g", 1}}));
  CAPTURE(type);
  CHECK(gpu_share_of(type) == Approx(share));
}

TEST_CASE("sacct: each scope of ReqGRES gives the job's total, and AllocGRES comes first") {
  const auto [cells, gpus, warns] =
      GENERATE(table<std::string, float, bool>({{"|PER_JOB:gpu:8|", 8, false},
                                                {"|PER_NODE:gpu:v100:3|", 6, false},
                                                {"|PER_JOB:gpu:8 PER_NODE:gpu:4|", 8, false},
                                                {"6|PER_TASK:gpu:1|", 6, false},
                                                {"|PER_TASK:gpu:1|", 2, true},
                                                {"|PER_SOCKET:gpu:2|", 4, true},
                                                {"|PER_SOCKET:gpu:2|gpu:8", 8, false},
                                                {"|gpu:1|7696487:8", 8, false}}));
  CAPTURE(cells);
  const Trace trace = trace_of(
      "JobID|Submit|Start|Elapsed|NNodes|NTasks|ReqGRES|AllocGRES\n1|1500000000|1500000000|10:00|2|" + cells + '\n');
  CHECK(trace.jobs.at(0).gpus == gpus);
  CHECK(contains(joined(trace.warnings), "may be too few") == warns);
}

TEST_CASE("sacct: rows that are shorter or longer than the header are read or reported, and never joined") {
  const auto rows = [](const char* columns, const char* row) {
    std::string text = columns;
    for (int id = 1; id <= 4; ++id) text += fmt::format(fmt::runtime(row), id, "2026-03-02T10:00:00");
    return trace_of(text + columns);
  };
  const char* name_last = "JobID|Submit|Start|Elapsed|AllocTRES|State|JobName\n";
  const Trace short_rows = rows(name_last, "{0}|{1}|{1}|01:00:00|gres/gpu=1|COMPLETED\n");
  CHECK(audit(short_rows).gpu_hours == 4);
  CHECK_THAT(joined(short_rows.warnings), Contains("fewer fields") && Contains("4 rows, first at line 2"));
  const char* name_second = "JobID|JobName|User|Submit|Start|Elapsed|AllocTRES|State\n";
  CHECK(audit(rows(name_second, "{0}|fit|ann|{1}|{1}|01:00:00|gres/gpu=1\n")).gpu_hours == 4);
  const Trace long_rows = rows(name_second, "{0}|fit|ann|{1}|{1}|01:00:00|gres/gpu=1|FAILED|n1|0:0\n");
  CHECK(audit(long_rows).gpu_hours == 4);
  CHECK_THAT(joined(long_rows.warnings), Contains("more fields"));
  for (const char* row : {"{0}|fit|{1}|{1}|01:00:00|gres/gpu=1|FAILED\n", "{0}|fit|ann|{1}|{1}|01:00:00\n"})
    CHECK_THROWS_WITH(rows(name_second, row), Contains("do not match the header (4 rows"));
}

TEST_CASE("joined exports are each read by their own header") {
  const std::string text = GENERATE(
      as<std::string>{},
      "JobID|User|Account|Submit|Start|Elapsed|AllocTRES\n1|ann|lab|1772445600|1772445600|01:00:00|gres/gpu=1\n"
      "JobID|Account|User|Submit|Start|Elapsed|AllocTRES\n2|lab|ann|1772445601|1772445601|01:00:00|gres/gpu=2\n"
      "Account;JobID;Start;Submit;AllocTRES;ElapsedRaw\nlab;3;1772445602;1772445602;gres/gpu=4;3600\n",
      "account,submit,runtime,gpus\nlab,0,3600,1\naccount,submit,gpus,runtime_h\nlab,1,2,1\n"
      "GPUs;Submit;Run time;Project;Note\n4;2;3600;lab;\n");
  const Audit found = audit(trace_of(text));
  CHECK(found.gpu_hours == 7);
  CHECK(found.by_account.size() == 1);
  CHECK(found.skipped == std::map<std::string, std::size_t>{{"repeated header", 2}});
}

TEST_CASE("SWF: a job cancelled in the queue is no job, and partial executions count once") {
  std::string text;
  // The id, submit time, wait, run time and allocated processors, and then the status.
  for (const auto& [start, status] : {std::pair{"1 0 90000 0 -1", 5},
                                      {"2 0 10 100 4", 5},
                                      {"3 0 10 300 4", 1},
                                      {"3 0 10 100 4", 2},
                                      {"3 -1 5 200 4", 3},
                                      {"4 1 10 400 4", 2},
                                      {"4 -1 5 500 4", 4},
                                      {"5 2 10 -1 4", 1}}) {
    text += fmt::format("{} -1 -1 4 7200 -1 {} 1 1 -1 1 -1 -1 -1\n", start, status);
  }
  const Trace trace = trace_of(text);
  REQUIRE(trace.jobs.size() == 3);
  CHECK(trace.rows == 8);
  CHECK(std::tuple(trace.jobs[1].runtime, trace.jobs[2].runtime) == std::tuple(Seconds(300), Seconds(900)));
  CHECK(trace.skipped.at("never started") == 1);
  CHECK_THAT(joined(trace.warnings), Contains("no run time"));
}

TEST_CASE("PBS: the used wall time counts, unless it is zero or includes earlier attempts") {
  const auto runtime = [](const std::string& values) {
    return trace_of("03/02/2026 09:00:00;E;1.srv;ctime=9 start=1000 end=37000 " + values).jobs.at(0).runtime / kHour;
  };
  CHECK(runtime("resources_used.walltime=02:00:00") == 2);  // it was suspended
  CHECK(runtime("resources_used.walltime=00:00:00") == 10);
  CHECK(runtime("resources_used.walltime=15:00:00 run_count=2") == 10);
}

TEST_CASE("PBS: a deleted job with no end record ends at its deletion") {
  const Trace trace = trace_of(
      "01/01/2026 00:00:00;S;1.srv;ctime=9 start=9\n01/01/2026 02:00:00;D;1.srv;requestor=root\n"
      "01/09/2026 00:00:00;Q;2.srv;queue=a\n");
  CHECK(trace.jobs.at(0).runtime == 2 * kHour);
}

TEST_CASE("LSF: the run time leaves out suspensions, however the hosts' usage is listed") {
  const std::string usage_and_limit =
      GENERATE("0 0 86400", "1 a 1 0 9 9 0 86400", "2 a 1 0 9 9 0 b 1 0 9 9 0 86400 0", "1 a 1 0 9 9 1 k v 86400 0");
  CAPTURE(usage_and_limit);
  const Trace trace = trace_of(
      R"("JOB_FINISH" "10.1" 37000 77 500 0 1 900 0 0 1000 "ann" "gpu" "" "" "" "login" "" "" "" "" "f" 0 1 "a" 64 1.0 )"
      R"("fit" "run" 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 "" "lab" 0 1 "" "" 0 0 0 "" "" "" "" 0 "" 0 "" -1 "/ann" "" )"
      R"("" "" 0 "" "" 0 "" 1000 "" "" 0 )" +
      usage_and_limit + R"( 900 "rusage[ngpus_physical=4.00]" "" -1 "" -1 0 "" 0 0 "" 7200 "work" 0)");
  const Job& job = trace.jobs.at(0);
  CHECK(std::tuple(job.runtime, must(job.time_limit), must(job.gpus)) == std::tuple(2 * kHour, kDay, 4.F));
}

}  // namespace rackcast::test
