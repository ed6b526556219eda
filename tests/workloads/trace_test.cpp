#include <cmath>
#include <set>

#include "tests/support/helpers.hpp"
#include "workloads/audit.hpp"
#include "workloads/synthesis/generator.hpp"
#include "workloads/synthesis/grown_traces.hpp"
#include "workloads/synthesis/resample.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast::test {
namespace {

const WorkloadProfile profile{.gpu_hours_per_month = 5000,
                              .groups = {{"big", "llm-training", 3, 4, 16, 1}, {"small", "mcmc", 1, 20, 1, 0.2}}};

template <typename Test>
double count_jobs(const Trace& trace, Test test) {
  return static_cast<double>(
      std::ranges::count_if(trace.jobs, [&](const Job& job) { return test(job.submit / kDay); }));
}

}  // namespace

TEST_CASE("the audit splits hours by account, size and month") {
  const Audit found =
      audit(trace_of("submit,wait,runtime,gpus,nodes,account\n2026-01-31 23:00,0,3600,1,1,a\n"
                     "2026-01-31 23:30,100,3600,3,1,b\n2026-03-01 00:00,200,3600,12,2,a\n"));
  CHECK(found.gpu_hours == 16);
  CHECK(found.multi_node_share == 0.75);
  CHECK(found.peak_in_use == 12);
  CHECK(found.by_account[0].gpu_hours == 13);
  CHECK(found.by_size[1].name == "3-4");
  REQUIRE(found.by_month.size() == 3);
  CHECK(std::tuple(found.by_month[0].jobs, found.by_month[1].jobs, found.by_month[2].name) ==
        std::tuple(2U, 0U, "2026-03"));
  CHECK(must(found.observed_wait_s).p50 == 100);
  CHECK(must(found.observed_wait_s).p95 == Approx(190));
}

TEST_CASE("offered load is the work that would be running had no job waited") {
  const Audit found = audit(trace_of("submit,wait,runtime,gpus\n0,999,605,4\n7280,0,1,1\n"));
  CHECK(found.load_step_s == 10);
  CHECK(std::tuple(found.offered_load[59], found.offered_load[60], found.offered_load[61]) ==
        std::tuple(4.0, 2.0, 0.0));
}

TEST_CASE("an exported trace reads back the same, and its names stay text") {
  const Trace trace =
      trace_of("id,submit,wait,runtime,gpus,user,account\n=1+1,0,5,60,0.5,\"R&D, \"\"学習\"\"\",@lab\n");
  const std::string csv = to_csv(trace);
  CHECK_THAT(csv, Contains("\"'=1+1\""));
  const Trace again = trace_of(csv);
  CHECK(again.jobs[0].id == "=1+1");
  CHECK(again.labels[again.jobs[0].user] == "R&D, \"学習\"");
  CHECK(to_csv(again) == csv);
}

TEST_CASE("anonymising leaves no name, and keeps who is who") {
  Trace trace = trace_of(
      "id,name,submit,runtime,gpus,user,account\nann-1,secret,0,1,1,ann,lab\nx,,1,1,1,bo,lab\ny,,2,1,1,ann,lab\nz,,2,1,"
      "1,ann,lab,extra\n");
  anonymise(trace);
  CHECK_THAT(to_csv(trace) + joined(trace.warnings), !Contains("ann") && !Contains("secret") && !Contains("lab"));
  CHECK(trace.jobs[0].user == trace.jobs[2].user);
  CHECK(trace.jobs[0].user != trace.jobs[1].user);
}

TEST_CASE("a generated trace has the hours and shares asked for, and follows its seed") {
  const Trace trace = generate(profile);
  const Audit found = audit(trace);
  CHECK(must(found.gpu_hours) == Approx(60'000).epsilon(1e-5));
  CHECK(must(found.by_account[0].gpu_hours) == Approx(45'000).epsilon(1e-5));
  CHECK(
      std::ranges::all_of(trace.jobs, [](const Job& job) { return job.time_limit >= job.runtime && job.gpus <= 16; }));
  CHECK(to_csv(generate(profile)) == to_csv(trace));
  WorkloadProfile other = profile;
  other.seed = 2;
  CHECK(to_csv(generate(other)) != to_csv(trace));
}

TEST_CASE("a generated trace follows the week, the day and its deadlines") {
  WorkloadProfile rushed = profile;
  rushed.deadlines = {{.day = 210, .days = 14, .factor = 3}};
  const Trace calm = generate(profile);
  const double weekend = count_jobs(calm, [](double day) { return std::fmod(day, 7) >= 5; }) / 2;
  CHECK(weekend / (count_jobs(calm, [](double day) { return std::fmod(day, 7) < 5; }) / 5) ==
        Approx(0.65).margin(0.03));
  const auto around = [&](double hour) {
    return count_jobs(calm, [=](double day) { return std::abs(std::fmod(day, 1) * 24 - hour) < 1; });
  };
  CHECK(around(4) / around(16) == Approx(0.15).margin(0.04));
  const Trace trace = generate(rushed);
  const auto fortnight = [&](double end) {
    return count_jobs(trace, [=](double day) { return day >= end - 14 && day < end; });
  };
  CHECK(fortnight(210) / fortnight(140) == Approx(2).margin(0.25));  // the mean of a ramp from 1 to 3
}

TEST_CASE("resampling scales the work and keeps the span and the weekly rhythm") {
  const Trace original = generate(profile);
  const double factor = GENERATE(0.5, 1.3, 2.0, 3.7);
  Trace trace = original;
  resample(trace, factor, 1);
  CHECK(must(audit(trace).gpu_hours) == Approx(60'000 * factor).epsilon(0.02));
  CHECK(trace.jobs.front().submit >= original.jobs.front().submit);
  CHECK(trace.jobs.back().submit <= original.jobs.back().submit);
  std::set<std::pair<double, Seconds>> slots;
  for (const Job& job : original.jobs) slots.emplace(std::fmod(job.submit.value(), kWeek.value()), job.runtime);
  CHECK(std::ranges::all_of(trace.jobs, [&](const Job& job) {
    return slots.contains({std::fmod(job.submit.value(), kWeek.value()), job.runtime});
  }));
  if (factor > 1) CHECK(audit(trace).users > audit(original).users);
}

TEST_CASE("grown years are those that resampling gives, and only for their own factor and seed") {
  const Trace today = generate(profile);
  const GrownTraces grown(today, 0.5, 3, 7);
  const auto third = grown.find(2.25, 7);
  REQUIRE(third != nullptr);
  Trace expected = today;
  resample(expected, 2.25, 7);
  CHECK(std::ranges::equal(third->jobs, expected.jobs, {}, &Job::id, &Job::id));
  CHECK(std::ranges::is_sorted(third->jobs, {}, &Job::submit));
  CHECK(third->rows == third->jobs.size());
  CHECK(grown.find(2.25, 8) == nullptr);
  CHECK(grown.find(3.375, 7) == nullptr);
  CHECK(GrownTraces(today, -0.999999, 3, 7).find(1e-12, 7) == nullptr);
}

TEST_CASE("the quantiles of waits are interpolated, however many of the waits are equal") {
  const auto quantiles = [](std::vector<double> waits) {
    const WaitSummary summary = must(summarise_waits(std::move(waits)));
    return std::vector{summary.p50, summary.p95, summary.max};
  };
  CHECK_THAT(quantiles({7}), Catch::Matchers::Approx<double>({7, 7, 7}));
  CHECK_THAT(quantiles({0, 30, 0, 10}), Catch::Matchers::Approx<double>({5, 27, 30}));
  CHECK_THAT(quantiles({40, 20, 50, 10, 30}), Catch::Matchers::Approx<double>({30, 48, 50}));
  std::vector<double> mostly_none(100);
  mostly_none[3] = 60;
  CHECK_THAT(quantiles(mostly_none), Catch::Matchers::Approx<double>({0, 0, 60}));
}

TEST_CASE("one job with a mistyped year is pointed out") {
  std::string log = "id,submit_h,runtime,gpus\n";
  for (int day = 0; day < 200; ++day) log += std::to_string(day) + ',' + std::to_string(24 * day) + ",60,1\n";
  CHECK(audit(trace_of(log)).warnings.empty());
  CHECK_THAT(joined(audit(trace_of(log + "stray,87600,60,1\n")).warnings),
             Contains("stretch the trace to 3,650 days") && Contains("\"stray\""));
}

}  // namespace rackcast::test
