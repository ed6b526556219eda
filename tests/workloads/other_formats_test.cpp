#include <zlib.h>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "tests/support/helpers.hpp"
#include "workloads/audit.hpp"
#include "workloads/readers/pbs.hpp"
#include "workloads/synthesis/random.hpp"

namespace rackcast::test {
namespace {

const std::string swf =
    "; MaxProcs: 10\n; UnixStartTime: 1774519200\n"
    "1 0 60 3600 8 -1 -1 4 7200 2048 1 3 4 -1 1 -1 -1 -1 2\n"
    "2 30 0 1800 -1 -1 -1 4 -1 -1 1 3 4 -1 1 -1 -1 -1 1\n"
    "3 40 9 -1 -1 -1 -1 4 -1 -1 5 3 4 -1 1 -1 -1 -1 0\n";

const std::string pbs =
    "03/26/2026 10:00:00;Q;1.srv;queue=gpu\n"
    "03/26/2026 10:01:00;S;1.srv;user=ann ctime=1000 etime=1000 start=1060 exec_host=a/0*4+b/0*4 "
    "Resource_List.ngpus=2\n"
    "03/26/2026 10:11:00;R;1.srv;user=ann ctime=1000 etime=1000 start=1060 end=1660 exec_host=a/0*4+b/0*4 "
    "Resource_List.ngpus=2\n"
    "03/26/2026 10:22:00;E;1.srv;user=ann account=\"big lab\" ctime=1000 etime=1000 start=1720 end=2320 "
    "exec_host=a/0*4+b/0*4 "
    "Resource_List.ngpus=2 Resource_List.mem=2gb Resource_List.walltime=48:00:00 resources_used.walltime=00:10:00\n"
    "03/26/2026 10:30:00;S;2.srv;user=bo ctime=2000 start=2800 exec_host=c/0-3,8 Resource_List.nodes=1:ppn=5:gpus=1\n"
    "03/26/2026 10:50:00;D;3.srv;requestor=bo\n";

const std::string lsf =
    "\"JOB_FINISH\" \"10.1\" 4700 77 500 0 8 1000 0 0 1100 \"ann\" \"gpu\" \"span[ptile=4] "
    "rusage[ngpus_physical=2.00]\" \"\" \"\" \"login\" "
    "\"/home\" \"\" \"\" \"\" \"f\" 1 \"asked\" 2 \"4*a\" \"4*b\" 64 1.0 \"say \"\"hi\"\"\" \"run\" 0 0 0 0 0 0 0 0 0 "
    "0 0 0 0 0 0 0 0 0 0 "
    "\"\" \"lab\" 0 8 \"\" \"\" 3\n";

}  // namespace

TEST_CASE("SWF: allocated processors count, or else those requested") {
  const Trace trace = trace_of(swf);
  const Audit found = audit(trace);
  CHECK(found.trace_format == "swf");
  CHECK(found.cpu_hours == 10);
  CHECK_FALSE(found.gpu_hours);
  CHECK(found.skipped.at("never started") == 1);
  CHECK(found.first_submit == "2026-03-26T10:00:00");
  CHECK(trace.jobs[0].memory_mib == 16);
  CHECK_FALSE(trace.jobs[1].time_limit);
}

TEST_CASE("SWF: a log that exceeds its machine gets a warning") {
  CHECK_THAT(joined(audit(trace_of(swf)).warnings), Contains("12 cores in use at once, on a machine of 10"));
}

TEST_CASE("SWF: an extra field can count GPUs") {
  CHECK_THAT(joined(trace_of(swf).warnings), Contains("--map gpus=19"));
  CHECK(audit(trace_of(swf, {.map = {{"gpus", "19"}}})).gpu_hours == 2.5);
  CHECK(audit(trace_of(swf, {.map = {{"gpus", "cpus"}}})).gpu_hours == 10);
}

TEST_CASE("PBS: a rerun is an attempt, and a job with no end record is still running") {
  const Trace trace = trace_of(pbs);
  REQUIRE(trace.jobs.size() == 3);
  CHECK(trace.rows == 6);
  const Job& again = trace.jobs[1];
  CHECK(again.eligible == Seconds(1660));
  CHECK(std::tuple(must(again.gpus), must(again.cpus), must(again.nodes), must(again.memory_mib)) ==
        std::tuple(2.F, 8.F, 2, 2048.F));
  CHECK(again.time_limit == 2 * kDay);
  CHECK(trace.labels[again.account] == "big lab");
  CHECK(trace.jobs[2].runtime == 20 * kMinute);
  CHECK(trace.jobs[2].cpus == 5);
  CHECK(audit(trace).gpu_hours == 1);
}

TEST_CASE("PBS: GPUs in a request count for each node") {
  CHECK(readers::parse_pbs_request("4:ppn=32:gpus=2:default").gpus == 8);
  CHECK(readers::parse_pbs_request("node7:gpus=1+2:ncpus=4:ngpus=3").gpus == 7);
  CHECK(readers::parse_pbs_request("1:ppn=8:gpu").gpus == 0);  // a node property, not a count
}

TEST_CASE("LSF: a finish record gives its job") {
  const Trace trace = trace_of(lsf + "\"JOB_RESIZE\" \"10.1\" 4800\n");
  const Job& job = trace.jobs.at(0);
  CHECK(job.id == "77[3]");
  CHECK(job.wait == Seconds(100));
  CHECK(job.runtime == kHour);
  CHECK(std::tuple(must(job.gpus), must(job.cpus), must(job.nodes)) == std::tuple(4.F, 8.F, 2));
  CHECK(trace.labels[job.account] == "lab");
  CHECK(trace.labels[job.name] == "say \"hi\"");
  CHECK(trace.rows == 2);
}

TEST_CASE("gzip is read whatever the file is called, and refused when cut short") {
  const Folder folder;
  const auto path = folder.path() / "log.csv";
  gzFile file = gzopen(path.c_str(), "wb");
  gzputs(file, swf.c_str());
  gzclose(file);
  CHECK(read_trace({path}).format == "swf");
  const std::string whole = read_file(path);
  CHECK_THROWS_WITH(read_trace({folder.write("cut.gz", whole.substr(0, whole.size() - 12))}), Contains("cut short"));
}

TEST_CASE("what is no log is refused with a way out") {
  CHECK_THROWS_WITH(read_trace({"no/such/file"}), "no/such/file: no such file. Check the name and the folder.");
  CHECK_THROWS_WITH(trace_of(""), Contains("empty") && Contains("sacct"));
  CHECK_THROWS_WITH(trace_of("PK\x03\x04 sheet"), Contains("Save the sheet as CSV"));
  CHECK_THROWS_WITH(trace_of("Dear reader\nthis is a letter\n"), Contains("not a job log"));
  CHECK_THROWS_WITH(trace_of(R"({"format": 1})"), Contains("no \"jobs\" list"));
}

TEST_CASE("damaged logs are refused or audited in full, and never crash") {
  const std::vector<std::string> seeds{
      swf,
      pbs,
      lsf,
      "id;submit;runtime;gpus\n\"a\";26.03.2026 10:00;1.800,5;2\nb;1774519200;1-02:00:00;1\n",
      ("JobID,JobName,Submit,Start,Elapsed,ReqTRES,AllocTRES\n"
       "1,a,b,1774519200,1774519200,10:00,cpu=1,cpu=2,gres/gpu:1g.5gb=1\n"),
      R"({"jobs": [{"time": {"submission": 9, "start": 9, "elapsed": 1}, "tres": {"allocated": [{"type": "cpu", "count": 4}]}}]})"};
  const std::string_view noise = "0123456789\n\n,;|\"-=:/.*e[] ";
  Random random(7);
  for (int round = 0; round < 3000; ++round) {
    std::string text = seeds[random.below(seeds.size())];
    for (std::size_t edits = 1 + random.below(4); edits > 0; --edits) {
      text.replace(random.below(text.size()), random.below(3), random.below(3), noise[random.below(noise.size())]);
    }
    CAPTURE(text);
    try {
      const Audit found = audit(trace_of(text));
      std::size_t accounted = found.jobs;
      for (const auto& [reason, rows] : found.skipped) accounted += rows;
      REQUIRE(accounted == found.rows);
    } catch (const InputError& error) {
      REQUIRE_THAT(error.what(), StartsWith("jobs.txt: "));
    }
  }
}

}  // namespace rackcast::test
