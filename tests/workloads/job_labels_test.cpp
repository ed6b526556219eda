#include <set>

#include "tests/support/helpers.hpp"
#include "workloads/synthesis/generator.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast::test {

TEST_CASE("a job keeps the GPU type that it was given, apart from the one that it requested") {
  Trace trace = trace_of(
      "JobID|Submit|Start|End|ReqTRES|AllocTRES\n"
      "1|2026-01-01T00:00:00|2026-01-01T00:00:00|2026-01-01T01:00:00|gres/gpu=1|gres/gpu:v100=1,gres/gpu=1\n"
      "2|2026-01-02T00:00:00|2026-01-02T00:00:00|2026-01-02T01:00:00|gres/gpu:t4=1|gres/gpu:t4=1,gres/gpu=1\n");
  anonymise(trace);
  for (const Trace& read : {trace, trace_of(to_csv(trace))}) {
    CHECK(read.labels[read.jobs.at(0).gpu_type].empty());
    CHECK(read.labels[read.jobs.at(0).recorded_gpu_type()] == "v100");
    CHECK(read.labels[read.jobs.at(1).recorded_gpu_type()] == "t4");
  }
}

TEST_CASE("a PBS job keeps the GPU type that it selected") {
  const Trace trace = trace_of(
      "01/01/2026 01:00:00;E;1.pbs;user=u queue=gpu ctime=1767225600 qtime=1767225600 start=1767225600 end=1767229200 "
      "Resource_List.select=1:ncpus=4:ngpus=2:gpu_type=v100\n");
  CHECK(trace.labels[trace.jobs.at(0).recorded_gpu_type()] == "v100");
}

TEST_CASE("a CPU-only group adds its core-hours and leaves the GPU jobs as they were") {
  WorkloadProfile profile{.days = 73, .groups = {{.name = "lab", .job_class = "mcmc"}}};
  const Trace before = generate(profile);
  profile.groups[0].partition = "gpu";
  profile.groups[0].qos = "preempt";
  profile.groups[0].gpu_type = "v100";
  profile.groups.push_back({.name = "cfd", .partition = "cpu", .core_hours_per_month = 10'000, .max_cores = 12});
  Trace after = generate(profile);
  double core_hours = 0;
  std::set<double> sizes;
  std::set<std::string> labels;
  for (const Job& job : after.jobs) {
    labels.insert(after.labels[job.partition] + '/' + after.labels[job.qos] + '/' + after.labels[job.gpu_type]);
    if (job.gpus != 0) continue;
    core_hours += size_of(job, false) * (job.runtime / kHour);
    sizes.insert(size_of(job, false));
  }
  CHECK(core_hours == Approx(24'000).epsilon(0.001));  // a fifth of a year
  CHECK(sizes == std::set<double>{1, 2, 4, 8});
  CHECK(labels == std::set<std::string>{"gpu/preempt/v100", "cpu//"});
  after.skip_jobs("CPU-only", [](const Job& job) { return job.gpus == 0; });
  CHECK(std::ranges::equal(before.jobs, after.jobs, {}, &Job::runtime, &Job::runtime));
}

}  // namespace rackcast::test
