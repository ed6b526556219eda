#include "tests/support/helpers.hpp"
#include "workloads/audit.hpp"

namespace rackcast::test {

TEST_CASE("CSV: one table reads the same however a spreadsheet saves it") {
  const std::string text =
      GENERATE(as<std::string>{}, "id,submit,runtime,gpus\na,1774519200,1800.5,2\n",
               "\xef\xbb\xbfJob ID;Submit Time;Run time (s);GPUs\r\na;26.03.2026 10:00:00;1.800,5;2\r\n",
               "Usage report\n,,,\n\"id\",\"Submitted\",\"Duration\",\"Num GPUs\"\n,,,\n\"a\",\"3/26/2026 10:00 "
               "AM\",\"1,800.5\",\"2.0\"\n,,,\n",
               "sep=;\nid;submit;runtime;gpus;\na;26/03/26 10:00;1'800.5;2;\n",
               "# exported\nid\tcreated_at\tduration_ms\tgpu_count\na\t2026-03-26T11:00:00+01:00\t1800500\t2\n",
               "id,start,end,submit,gpus\na,26-Mar-2026 10:00,2026/03/26 10:30:00.5,\"Mar 26, 2026 10:00:00\",2\n",
               "id submit elapsed gpus\na 2026-03-26T10:00:00Z 00:30:00.5 2\n",
               "id,submit,runtime,gpus,note\na,Thu Mar 26 10:00:00 2026,30m 0.5s,2,\"two\nlines, \"\"quoted\"\"\"\n");
  CAPTURE(text);
  const Trace trace = trace_of(text);
  REQUIRE(trace.jobs.size() == 1);
  CHECK(trace.rows == 1);
  CHECK(trace.jobs[0].id == "a");
  CHECK(trace.jobs[0].submit == Seconds(1774519200));
  CHECK(trace.jobs[0].runtime.value() == Approx(1800.5));
  CHECK(trace.jobs[0].gpus == 2);
}

TEST_CASE("CSV: an ambiguous date order is asked about, unless another row settles it") {
  const std::string text = "submit,runtime,gpus\n01/02/2026 00:00,1,1\n";
  CHECK_THROWS_WITH(trace_of(text), Contains("jobs.txt: line 2") && Contains("01/02/2026") && Contains("--date-order"));
  CHECK(audit(trace_of(text, {.date_order = "dmy"})).first_submit == "2026-02-01T00:00:00");
  CHECK(audit(trace_of(text, {.date_order = "mdy"})).first_submit == "2026-01-02T00:00:00");
  CHECK(audit(trace_of(text + "12/31/2026 00:00,1,1\n")).first_submit == "2026-01-02T00:00:00");
  CHECK(audit(trace_of(text + "31/12/2026 00:00,1,1\n")).first_submit == "2026-02-01T00:00:00");
  CHECK_THROWS_WITH(trace_of(text + "31/12/2026 00:00,1,1\n12/31/2026 00:00,1,1\n"), Contains("--date-order"));
}

TEST_CASE("CSV: an ambiguous number is asked about, unless another row settles it") {
  const std::string text = "submit;runtime;gpus\n0;1.234;1\n";
  CHECK_THROWS_WITH(trace_of(text), Contains("1.234") && Contains("--decimal-mark"));
  CHECK(trace_of(text, {.decimal_mark = "comma"}).jobs[0].runtime == Seconds(1234));
  CHECK(trace_of(text + "1;2,5;1\n").jobs[0].runtime == Seconds(1234));
  CHECK(trace_of(text + "1;2.5;1\n").jobs[0].runtime == Seconds(1.234));
}

TEST_CASE("CSV: times whose unit is in doubt are refused") {
  CHECK_THROWS_WITH(trace_of("submit,runtime,gpus\n1774519200000,1,1\n"), Contains(":ms"));
  CHECK_THROWS_WITH(trace_of("submit,runtime,gpus\n46107.4166,1,1\n"), Contains("submit=submit:d"));
  CHECK_THROWS_WITH(trace_of("submit,runtime,gpus\n0,12:30,1\n"), Contains("hours or with minutes"));
}

TEST_CASE("CSV: a map names columns and units") {
  const std::string text = "t0,took,cards,lab\n5835000000,1.5,4,vision\n";
  const Trace trace =
      trace_of(text, {.map = {{"submit", "t0:us"}, {"runtime", "took:h"}, {"gpus", "cards"}, {"account", "lab"}}});
  CHECK(trace.jobs[0].submit == Seconds(5835));
  CHECK(audit(trace).gpu_hours == 6);
  CHECK(audit(trace).by_account[0].name == "vision");
  CHECK_THROWS_WITH(trace_of(text), Contains("no column holds the submit time") && Contains("--map submit=COLUMN"));
  CHECK_THROWS_WITH(trace_of(text, {.map = {{"gpus", "crads"}}}), Contains("Did you mean cards?"));
  CHECK_THROWS_WITH(trace_of(text, {.map = {{"gpu", "cards"}}}), Contains("unknown field \"gpu\""));
  CHECK_THROWS_WITH(trace_of(text, {.map = {{"submit", "t0:weeks"}}}), Contains("unknown unit"));
}

TEST_CASE("CSV: walltime is the limit where something else gives the run time") {
  CHECK(trace_of("submit,walltime,gpus\n0,60,1\n").jobs[0].runtime == kMinute);
  CHECK(trace_of("submit,run_time,wall_time,gpus\n0,5,60,1\n").jobs[0].time_limit == kMinute);
  CHECK(trace_of("submit,start,end,walltime,gpus\n0,1,6,60,1\n").jobs[0].runtime == Seconds(5));
}

TEST_CASE("CSV: a share of one GPU counts as that share") {
  CHECK(
      must(audit(trace_of("submit,runtime,num_gpu,gpu_milli\n0,3600,1,460\n0,3600,2,1000\n0,3600,0,0\n")).gpu_hours) ==
      Approx(2.46));
}

TEST_CASE("CSV: every row is a job or is skipped for a reason") {
  const Trace trace = trace_of(
      "id,submit,start,end,gpus\n1,0,10,70,1\n2,5,,,1\n3,6,40,,1\n4,soon,1,2,1\n5,7,8,9,-1\n6,7,9,8,1\n"
      "7,1,2,3,1,extra\nTotal,,,,4\n9,1,2");
  CHECK(trace.rows == 9);
  REQUIRE(trace.jobs.size() == 2);
  CHECK(trace.jobs[1].runtime == Seconds(30));  // still running at the last time in the file
  CHECK(trace.skipped == std::map<std::string, std::size_t>{{"never started", 1},
                                                            {"unreadable submit time", 1},
                                                            {"impossible GPU count", 1},
                                                            {"impossible run time", 1},
                                                            {"more cells than the header", 1},
                                                            {"row of totals", 1},
                                                            {"too few fields", 1}});
  CHECK_THAT(joined(trace.warnings), Contains("line 5: \"soon\""));
}

TEST_CASE("CSV: what a table leaves open is not turned into a figure") {
  CHECK(trace_of("id,submit,runtime,gpus\n1,5,10,1\n2,7,10,1\nTotal,12,20,2\n").jobs.size() == 2);
  CHECK_FALSE(audit(trace_of("submit,runtime,gpus,cpus\n0,10,,4\n")).gpu_hours);
  CHECK_FALSE(audit(trace_of("submit,runtime,gpus,cpus\n0,10,1,0\n")).cpu_hours);
  CHECK_THAT(joined(trace_of("submit,runtime,gpus\n0,10,1\n1,n/a,1\n").warnings),
             Contains("no run time (first at line 3)"));
  CHECK_THAT(joined(trace_of("submit,runtime,gpus,account\n0,1,1,nlp\n1,1,1,NLP.\n").warnings),
             Contains(R"("nlp" and "NLP.")"));
}

TEST_CASE("CSV: jobs come by submit time, and in file order where that is equal") {
  const Trace trace = trace_of("id,submit,runtime,gpus\nc,9,1,1\nb,3,1,1\na,3,1,1\n");
  CHECK(trace.jobs[0].id + trace.jobs[1].id + trace.jobs[2].id == "bac");
}

}  // namespace rackcast::test
