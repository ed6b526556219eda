// The notations of times, durations and counts in tables of jobs and of requests.
#include <fmt/core.h>

#include "tests/support/helpers.hpp"
#include "workloads/audit.hpp"
#include "workloads/readers/requests.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast::test {

TEST_CASE("jobs and requests read a date in every notation") {
  // 06:00 and 12:00 on 5 January 2026.
  const auto [first, second] =
      GENERATE(table<std::string, std::string>({{"46027.25", "46027.5"},
                                                {"2026010506", "2026010512"},
                                                {"202601050600", "202601051200"},
                                                {"20260105060000", "20260105120000"},
                                                {"20260105T060000Z", "20260105 12:00"},
                                                {"2026-01-05 06:00", "46027.5"},
                                                {"1767592800", "1767614400"},
                                                {"1767592800000", "1767614400000"},
                                                {"1767592800000000", "1767614400000000"},
                                                {"1767592800000000000", "1767614400000000000"}}));
  CAPTURE(first);
  const Audit found = audit(trace_of(fmt::format("submit,start,end,gpus\n{0},{0},{1},1\n{1},0,0,1\n", first, second)));
  CHECK(found.first_submit == "2026-01-05T06:00:00");
  CHECK(found.gpu_hours == 6);
  CHECK(found.skipped == std::map<std::string, std::size_t>{{"never started", 1}});

  const Folder folder;
  const auto table =
      folder.write("r.csv", fmt::format("time,input_tokens,output_tokens\n{},1,1\n{},1,1\n", first, second));
  CHECK(read_requests(table).at(1).arrival == 6 * kHour);
  if (first == "46027.25") return;  // no spreadsheet writes JSON
  const auto line = [](const std::string& time) {
    const bool is_number = time.find_first_of("-: T") == std::string::npos;
    return fmt::format(R"({{"timestamp": {0}{1}{0}, "input_length": 1, "output_length": 1}})", is_number ? "" : "\"",
                       time);
  };
  CHECK(read_requests(folder.write("r.jsonl", line(first) + '\n' + line(second))).at(1).arrival == 6 * kHour);
}

TEST_CASE("a column of requests may state its unit, and its dates may have the month first") {
  const Folder folder;
  const auto gap = [&](const char* heading, const char* first, const char* second) {
    const std::string text = fmt::format("{},input_tokens,output_tokens\n{},1,1\n{},1,1\n", heading, first, second);
    return read_requests(folder.write("r.csv", text)).at(1).arrival;
  };
  CHECK(gap("Timestamp (ms)", "0", "2500") == Seconds(2.5));
  CHECK(gap("timestamp_s", "40000", "43600") == kHour);
  CHECK_THROWS_WITH(gap("time", "40000", "43600"), Contains("timestamp_s or timestamp_d"));
  CHECK(gap("created_at", "12/25/2026 23:00", "12/26/2026 01:00") == 2 * kHour);
  CHECK(gap("time", "01/02/2026 10:00", "01/02/2026 11:00") == kHour);
  CHECK_THROWS_WITH(gap("time", "01/02/2026 10:00", "01/03/2026 11:00"), Contains("Write dates as in 2026-12-25"));
  CHECK_THROWS_WITH(gap("time", "1.76759E+12", "1.76761E+12"), Contains("lost their last digits"));
}

TEST_CASE("CSV: whole days are dates only if the whole column is") {
  CHECK(audit(trace_of("submit,runtime_h,gpus\n20260105,2,1\n20261220,2,1\n")).last_submit == "2026-12-20T00:00:00");
  const std::string days = "submit,runtime_h,gpus\n46027,2,1\n46376,2,1\n";
  CHECK(audit(trace_of(days)).last_submit == "2026-12-20T00:00:00");
  CHECK_THAT(joined(trace_of(days).warnings), Contains("day numbers"));
  CHECK(audit(trace_of(days, {.map = {{"submit", "submit:d"}}})).last_submit == "2026-12-20T00:00:00");
  CHECK(trace_of(days, {.map = {{"submit", "submit:s"}}}).span() == Seconds(349));
  CHECK(trace_of(days + "0,2,1\n").span() == Seconds(46376));
}

TEST_CASE("CSV: a duration reads the same in each notation") {
  const auto [written, hours] = GENERATE(table<std::string, double>({{"26:30:00", 26.5},
                                                                     {"1.02:30:00", 26.5},
                                                                     {"P1DT2H30M", 26.5},
                                                                     {"PT90M", 1.5},
                                                                     {"1:30:00 PM", 13.5},
                                                                     {"12:30:00 AM", 0.5}}));
  CAPTURE(written);
  CHECK(audit(trace_of("submit,runtime,gpus\n0," + written + ",1\n")).gpu_hours == hours);
}

TEST_CASE("CSV: a run time with no unit takes it from the start and end, or is asked about if it is in doubt") {
  for (const std::string runtime : {"0.25", "6", "360", "21600000"}) {
    const std::string times = "2026-01-05 06:00,2026-01-05 06:00,2026-01-05 12:00,";
    CHECK(audit(trace_of(fmt::format("submit,start,end,runtime,gpus\n{}{},1\n", times, runtime))).gpu_hours == 6);
  }
  CHECK_THROWS_WITH(trace_of("submit,runtime,gpus\n2026-01-05,0.25,1\n"), Contains("--map runtime=runtime:d"));
  CHECK_THROWS_WITH(trace_of("submit,runtime,gpus\n0,1900-01-01 02:00:00,1\n"),
                    Contains("line 2") && Contains("[h]:mm:ss"));
}

TEST_CASE("sacct: an export reads the same after a spreadsheet has turned its times into numbers") {
  const Trace trace =
      trace_of("JobID,Submit,Start,Elapsed,Timelimit,AllocTRES\n1,46027.25,46027.5,0.125,1-00:00:00,gres/gpu=1\n");
  CHECK(audit(trace).first_submit == "2026-01-05T06:00:00");
  CHECK(std::tuple(must(trace.jobs[0].wait), trace.jobs[0].runtime) == std::tuple(6 * kHour, 3 * kHour));
}

TEST_CASE("sacct: a count may be in a spreadsheet's notation, and an unreadable one is reported") {
  const Trace trace = trace_of(
      "JobID|Submit|Start|Elapsed|NCPUS\n1|1772445600|1772445600|10:00|1.024E+03\n2|1772445600|1772445600|10:00|2K\n"
      "3|1772445600|1772445600|10:00|#REF!\n");
  CHECK(std::tuple(must(trace.jobs.at(0).cpus), must(trace.jobs.at(1).cpus)) == std::tuple(1024.F, 2048.F));
  CHECK_THAT(joined(trace.warnings), Contains("unreadable count") && Contains("line 4"));
}

TEST_CASE("CSV: a share of a GPU is never above 1") {
  const auto hours = [](const std::string& heading, const std::string& share) {
    return must(audit(trace_of("submit,runtime,gpus," + heading + "\n0,3600,1," + share + '\n')).gpu_hours);
  };
  CHECK(hours("gpu_share", "85%") == Approx(0.85));
  CHECK(hours("GPU share (%)", "85") == Approx(0.85));
  CHECK(hours("gpu_share_pct", "140") == 1);
  CHECK_THROWS_WITH(hours("gpu_share", "85"), Contains("line 2") && Contains("--map gpu_share=gpu_share:percent"));
}

TEST_CASE("CSV: counts are found by the words of their names, and allocated ones come first") {
  const auto [headings, cells] = GENERATE(
      table<std::string, std::string>({{"nvidia.com/gpu,cpu", "4,16"},
                                       {"gpus_req,processors_req,gpu_memory", "4,16,80"},
                                       {"GPUs requested,GPUs allocated,Requested CPUs,NumAllocCores", "1,4,1,16"},
                                       {"Resource_List.ngpus,Resource_List.ncpus,GPU %", "4,16,85"},
                                       {"nodes_req,gpus_per_node,cores_per_node", "2,2,8"},
                                       {"gres/gpu,total_cores,alloc_nodes", "4,16,n[1-2]"},
                                       {"gpus,cpus", "gpu:a100:4,16000m"},
                                       {"gpus,cpu_used,TotalCPU,cpu_request", "4,950,950,16"}}));
  CAPTURE(headings);
  const Trace trace = trace_of("submit,runtime," + headings + "\n0,60," + cells + '\n');
  CHECK(std::tuple(must(trace.jobs.at(0).gpus), must(trace.jobs.at(0).cpus)) == std::tuple(4.F, 16.F));
  CHECK(trace.warnings.empty());
}

TEST_CASE("CSV: a warning names an unread column that may count GPUs") {
  CHECK_THAT(joined(trace_of("submit,runtime,cpus,gpu_slots,gpu_util\n0,60,8,2,90\n").warnings),
             Contains(R"("gpu_slots" may count GPUs)") && Contains("--map gpus=COLUMN"));
  CHECK_THAT(joined(trace_of("submit,runtime,nvidia.com/gpu,amd.com/gpu\n0,60,1,2\n").warnings),
             Contains("amd.com/gpu"));
}

TEST_CASE("CSV: a count of MIG slices becomes GPUs once") {
  const Trace trace = trace_of("submit,runtime,gpus,gpu_type\n0,3600,7,1g.10gb\n0,3600,2,a100\n");
  CHECK(must(audit(trace).gpu_hours) == Approx(3));
  CHECK(must(audit(trace_of(to_csv(trace))).gpu_hours) == Approx(3));
}

}  // namespace rackcast::test
