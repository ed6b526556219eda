#include <fmt/core.h>

#include "tests/support/helpers.hpp"
#include "workloads/readers/slurm/submit_line.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast::test {
namespace {

/// Returns a job's reservation, dependency, array throttle and cause of ending.
auto scheduling_facts(const Trace& trace, std::size_t index) {
  const Job& job = trace.jobs.at(index);
  return std::tuple(trace.labels[job.reservation], trace.labels[job.dependency], int{job.array_throttle}, job.ended);
}

const std::string chained_jobs =
    "JobID|Submit|Start|Elapsed|AllocTRES|State|Reservation|JobName|SubmitLine\n"
    "7|1772445600|1772445600|10:00|gres/gpu=1|PREEMPTED|course|a|sbatch a.sh\n"
    "8_1|1772445601|1772446200|10:00|gres/gpu=1|NODE_FAIL||b|c|sbatch -d afterok:7,afterany:6 -a 1-9%2 --wrap x | srun "
    "y\n"
    "ls | wc\n"
    "9|1772445602|1772446200|10:00|gres/gpu=1|REQUEUED||d|\n";

}  // namespace

TEST_CASE("a submit line gives the dependency and throttle among the command's own options") {
  const auto [line, dependency, throttle] = GENERATE(table<std::string, std::string, int>(
      {{"sbatch --dependency=afterok:1:2 run.sh", "afterok:1:2", 0},
       {"/usr/bin/sbatch --parsable --dependency afterany:3 --array=0-99:2%4 run.sh", "afterany:3", 4},
       {"srun -N 2 --pty -d singleton bash", "singleton", 0},
       {"sbatch -Hdafterok:4 -a1-5%2 run.sh", "afterok:4", 2},
       {"sbatch --exclusive --depend=after:5+10 --array 1-5 run.sh", "after:5+10", 0},
       {"sbatch -J -d -o %j.out run.sh -d data --array=1-4%2", "", 0},
       {"sbatch --requeue run.sh --dependency=afterok:1", "", 0},
       {"sbatch --wrap sbatch -d afterok:1 next.sh", "", 0},
       {"sbatch --wrap=cut -d , -a 1%2", "", 0},
       {"", "", 0}}));
  CAPTURE(line);
  const readers::SubmitOptions options = readers::parse_submit_line(line);
  CHECK(options.dependency == dependency);
  CHECK(options.array_throttle == throttle);
}

TEST_CASE("sacct gives reservations, dependencies, throttles and causes of ending, and CSV keeps them") {
  const Trace trace = trace_of(chained_jobs);
  CHECK(trace.rows == 3);
  CHECK(trace.labels[trace.jobs.at(1).name] == "b|c");
  for (const Trace& read : {trace, trace_of(to_csv(trace))}) {
    CHECK(scheduling_facts(read, 0) == std::tuple("course", "", 0, RunEnd::kPreempted));
    CHECK(scheduling_facts(read, 1) == std::tuple("", "afterok:7,afterany:6", 2, RunEnd::kNodeFailed));
    CHECK(scheduling_facts(read, 2) == std::tuple("", "", 0, RunEnd::kRequeued));
  }
  CHECK_THAT(to_csv(trace_of("submit,runtime,gpus\n0,1,1\n")), Contains(",job_name\n"));
}

TEST_CASE("sacct's JSON gives the same facts as its text") {
  const Trace trace = trace_of(R"({"jobs": [{"job_id": 9, "state": {"current": ["PENDING", "REQUEUED"]},
      "array": {"limits": {"max": {"running": {"tasks": 3}}}}, "reservation": {"id": 4, "name": "course"},
      "submit_line": "sbatch -d afterok:7 a.sh", "time": {"submission": 9, "start": 9, "elapsed": 60}}]})");
  CHECK(scheduling_facts(trace, 0) == std::tuple("course", "afterok:7", 3, RunEnd::kRequeued));
}

TEST_CASE("a second export adds to the jobs of the first") {
  const Folder folder;
  const auto jobs = folder.write("jobs.txt",
                                 "JobID|Submit|Start|Elapsed|AllocTRES\n7|1772445600|1772445600|10:00|gres/gpu=1\n"
                                 "8_1|1772445601|1772446200|10:00|gres/gpu=1\n");
  const auto lines = folder.write(
      "lines.txt", "JobID|JobIDRaw|SubmitLine\n7|7|sbatch a.sh\n8_[1-9%2]|8|sbatch -d afterok:7 -a 1-9%2 --wrap a|b\n");
  for (const Trace& trace : {read_trace({jobs, lines}), read_trace({lines, jobs})}) {
    CHECK(scheduling_facts(trace, 1) == std::tuple("", "afterok:7", 2, RunEnd::kOwn));
    CHECK(trace.skipped == std::map<std::string, std::size_t>{{"submit line of a job", 2}});
    CHECK(trace.warnings.empty());
  }
  CHECK(scheduling_facts(read_trace({jobs, folder.write("all.txt", chained_jobs)}), 0) ==
        std::tuple("course", "", 0, RunEnd::kPreempted));
  CHECK_THROWS_WITH(read_trace({lines}), Contains("lines.txt: it has submit lines but no times"));
  const auto warnings_with = [&](const std::string& rows) {
    return joined(read_trace({jobs, folder.write("other.txt", "JobID|SubmitLine\n" + rows)}).warnings);
  };
  CHECK_THAT(warnings_with("99|sbatch a.sh\n"), Contains("No submit line has the id"));
  CHECK_THAT(warnings_with("7|sbatch a.sh\n7|sbatch -d 5 a.sh\n"), Contains("ids were reused"));
}

TEST_CASE("PBS gives a job's reservation, dependency and cause of ending") {
  const Trace trace = trace_of(
      "03/26/2026 10:00:00;Q;2.srv;queue=gpu depend=afterok:1.srv@srv:0.srv@srv,beforeany:3.srv@srv\n"
      "03/26/2026 10:11:00;R;2.srv;ctime=1000 start=1060 end=1660 Exit_status=-14 resvID=R7.srv\n"
      "03/26/2026 10:21:00;R;2.srv;ctime=1000 start=1700 end=2260 Exit_status=-11\n");
  CHECK(scheduling_facts(trace, 0) == std::tuple("R7.srv", "afterok:1.srv:0.srv", 0, RunEnd::kNodeFailed));
  CHECK(trace.jobs.at(1).ended == RunEnd::kRequeued);
}

TEST_CASE("LSF gives a job's reservation, dependency, throttle and cause of ending") {
  const auto read = [](const char* condition) {
    return trace_of(fmt::format(
        R"("JOB_FINISH" "10.1" 4700 77 500 0 1 1000 0 0 1100 "ann" "gpu" "" "{}" "" "login" "" "" "" "" "f" 0 1 "a" 32 )"
        R"(1.0 "fit[1-9]%4" "run" 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 "" "lab" 0 1 "" "" 3 0 0 "" "" "ann#0" "" 0 "" 1)",
        condition));
  };
  CHECK(scheduling_facts(read("done(12) && ended(13) && 14"), 0) ==
        std::tuple("ann#0", "afterok:12,afterany:13,afterok:14", 4, RunEnd::kPreempted));
  CHECK(std::get<1>(scheduling_facts(read("exit(12) || started(13)"), 0)) == "afternotok:12?after:13");
  CHECK_THAT(joined(read("done(prepare)").warnings), Contains("dependency") && Contains("left out"));
}

}  // namespace rackcast::test
