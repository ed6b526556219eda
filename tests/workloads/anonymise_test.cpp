#include "tests/support/helpers.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast::test {
namespace {

const std::string named_jobs =
    "JobID|User|Account|Partition|QOS|Reservation|Cluster|Submit|Start|Elapsed|AllocTRES|State|JobName|SubmitLine\n"
    "907|xann|xlab|xown,xall|xqos|xclass|xone|1772445600|1772445600|10:00|cpu=1|PREEMPTED|xfit|sbatch xfit.sh\n"
    "907|xann|xlab|xall|xqos||xone|1772446200|1772446200|10:00|cpu=1|CANCELLED by 4711|xfit|sbatch xfit.sh\n"
    "908_3|xbo|xlab|xall|xqos||xone|1772446201|1772446201|10:00|cpu=1|COMPLETED|xrun|sbatch -d afterok:907:55 x.sh\n"
    "908_4|xbo|xlab|xall|xqos||xone|1772446202|1772446202|10:00|cpu=1|COMPLETED|xa|sbatch -d singleton x.sh\n"
    "912|xbo|xlab|xall|xqos||xone|1772446203|1772446203|10:00|cpu=1|COMPLETED|xa|sbatch -d after:908_3+5?afterany:908\n"
    "907|xcy|xlab|xall|xqos||xtwo|1772446204|1772446204|10:00|cpu=1|COMPLETED|xb|\n"
    "913|xcy|xlab\n";

}  // namespace

TEST_CASE("anonymising leaves no name of any kind, in the jobs or in the warnings") {
  Trace trace = parse_trace(named_jobs, "xann/jobs.txt");
  anonymise(trace);
  std::string all = trace.name + joined(trace.warnings);
  for (Label label = 0; label < trace.labels.size(); ++label) all += trace.labels[label] + ' ';
  CHECK_THAT(all, !Contains("xa") && !Contains("xl") && !Contains("xo") && !Contains("xq") && !Contains("xc") &&
                      !Contains("xtwo") && !Contains("xf") && !Contains("90"));
  CHECK_THAT(joined(trace.warnings), Contains("file 1: skipped 1 row") && Contains("No job names a GPU"));
  CHECK(trace.labels[trace.jobs.at(0).partition] == "partition-1,partition-2");
  CHECK(trace.labels[trace.jobs.at(1).partition] == "partition-2");
}

TEST_CASE("anonymising keeps attempts, arrays and dependencies") {
  Trace trace = trace_of(named_jobs);
  anonymise(trace);
  std::string jobs;
  for (const Job& job : trace.jobs)
    jobs += job.id + '/' + trace.labels[job.dependency] + '/' + trace.labels[job.name] + ' ';
  CHECK(jobs == "1// 1// 2_3/afterok:1:5/ 2_4/singleton/name-1 3/after:2_3+5?afterany:2/name-1 4// ");

  Trace pbs = trace_of(
      "id,submit,runtime,gpus,dependency\n12[1].head,0,1,1,\n12[2].head,1,1,1,\n13.head,2,1,1,afterok:12[].head\n");
  anonymise(pbs);
  CHECK(pbs.jobs.at(1).id + ' ' + pbs.labels[pbs.jobs.at(2).dependency] == "1_2 afterok:1");
}

TEST_CASE("an anonymised preview shows only times and resources") {
  const Folder folder;
  const auto cells_of = [&](const std::string& text) {
    Preview preview = preview_trace(folder.write("jobs.txt", text), {});
    anonymise_preview(preview, {});
    std::string cells = joined(preview.header);
    for (const auto& row : preview.rows) cells += joined(row);
    return cells;
  };
  CHECK_THAT(cells_of(named_jobs), Contains("1772445600") && Contains("10:00") && Contains("cpu=1") && !Contains("x") &&
                                       !Contains("907") && !Contains("4711"));
  CHECK_THAT(cells_of("01/01/2026 00:00:00;S;1.srv;user=xann ctime=9 start=9\n"), !Contains("xann"));
  CHECK_THAT(cells_of("9|9|hpc|gpu|q|lab|g|1|xann|2|2026-03-02T10:00:00|2026-03-02T10:00:00|2026-03-02T10:00:00|"
                      "2026-03-02T11:00:00|01:00:00|0:0|COMPLETED|2|8|8|1000Mc||cpu=8|02:00:00|n1|a\n"),
             !Contains("xann"));
}

}  // namespace rackcast::test
