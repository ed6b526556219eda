#include "simcore/planning/backtest/grade.hpp"
#include "simcore/planning/studies/wait_error.hpp"
#include "tests/simcore/plans.hpp"
#include "tests/simcore/site/small_sites.hpp"

namespace rackcast::test {
namespace {

/// Each day has a scavenger job of 10 h on the whole node, and 1.75 h later a regular one of 2 h.
Plan plan_with_scavengers(const Folder& folder) {
  std::string text = "submit,runtime,time_limit,gpus,nodes,qos,partition\n";
  for (int day = 0; day < 100; ++day)
    text += fmt::format("{},36000,40000,8,1,low,p\n{},7200,9000,8,1,high,p\n", day * 86'400, day * 86'400 + 6300);
  Plan plan = plan_for("mcmc", {cluster("one", 1)});
  plan.workload.traces = {folder.write("jobs.csv", text)};
  plan.workload.classes = {{"mcmc", {}, {{"checkpoint_minutes", 60}, {"checkpoint_gb", 0}}}};
  plan.scheduler = two_qos(PreemptMode::kCancel, PolicyKind::kEasy);
  return plan;
}

Comparison compared_as_loaded(const Plan& plan) { return compared(plan, load_workload(plan.workload)); }

Backtest graded(const std::vector<std::pair<double, double>>& months) {
  Backtest backtest;
  for (const auto& [replayed, recorded] : months) {
    backtest.by_month.push_back({"month", 100, replayed, recorded});
    backtest.overall.wait_s += replayed / static_cast<double>(months.size());
    backtest.overall.observed_wait_s += recorded / static_cast<double>(months.size());
  }
  backtest.by_size = {backtest.overall};
  grade_backtest(backtest);
  return backtest;
}

}  // namespace

TEST_CASE("a forecast counts the work that preemption loses, and all of a cancelled job's work") {
  const Folder folder;
  const Comparison result = compared_as_loaded(plan_with_scavengers(folder));
  const CandidateResult& c = result.candidates.at(0);
  CHECK(c.preemptions == 100);
  CHECK(c.jobs_completed == 200);
  CHECK(c.gpu_time.preemption == Approx(100 * 8 * 0.75));  // from the checkpoint after one hour
  CHECK(c.busy_gpu_hours == Approx(100 * 8 * 12.75));
  CHECK(c.gpu_time.storage == 0);
  CHECK(must(c.wait_s).max == 0);
  CHECK(c.wait_by_qos.size() == 2);
  CHECK_THAT(joined(result.warnings), Contains("\"low\" can be preempted, and have 83% of the GPU-hours"));
}

TEST_CASE("a requeued job that waits too long takes the rest of its work to the cloud") {
  const Folder folder;
  Plan plan = plan_with_scavengers(folder);
  plan.candidates[0].burst = BurstRule{1};
  const CandidateResult c = compared_as_loaded(plan).candidates.at(0);
  CHECK(c.jobs_burst == 100);
  CHECK(c.burst_rent_for_trace == Approx(c.rent_for_trace * 9 / 12));
  CHECK(c.busy_gpu_hours == Approx(100 * 8 * 3.75));
}

TEST_CASE("filler is neither bought nor rented for") {
  const Folder folder;
  Plan plan = plan_with_scavengers(folder);
  const double all_rent = compared_as_loaded(plan).candidates.at(0).rent_for_trace;
  plan.workload.filler.qos = {"LOW"};
  const Comparison result = compared_as_loaded(plan);
  CHECK(result.candidates.at(0).rent_for_trace == Approx(all_rent / 6));
  CHECK(result.candidates.at(0).filler_share == 1);
  CHECK_THAT(joined(result.warnings), Contains("Filler is left out"));
  plan.workload.filler.qos = {"low"};
  CHECK_THAT(joined(compared_as_loaded(plan).warnings), !Contains("nothing preempts"));
  plan.scheduler.config.qos.clear();
  CHECK_THAT(joined(compared_as_loaded(plan).warnings), Contains("nothing preempts them"));
  plan.workload.filler.qos = {"lov"};
  CHECK_THROWS_WITH(compared_as_loaded(plan), Contains("workload.filler.qos") && Contains("low"));
}

TEST_CASE("anonymising a plan hides the names of QoS, and keeps their rules") {
  const Folder folder;
  Plan plan = plan_with_scavengers(folder);
  plan.workload.anonymise = true;
  const Comparison result = compared_as_loaded(plan);
  CHECK(result.candidates.at(0).preemptions == 100);
  CHECK_THAT(to_json_text(result), !Contains("\"low\\\"") && Contains("qos-1"));
}

TEST_CASE("maintenance and repairs lower the capacity by the time that they take") {
  Plan plan = plan_for("mcmc", {cluster("two", 2)});
  const Trace trace = steady(400, 8, 1, 6);
  const double full = only(plan, trace).capacity_reference_gpu_hours;
  plan.scheduler.maintenance = {10, 24};
  const CandidateResult maintained = only(plan, trace);
  CHECK(maintained.capacity_reference_gpu_hours == Approx(0.9 * full));
  CHECK(must(maintained.wait_s).max > 20 * 3600);
  CHECK(maintained.bottleneck == Bottleneck::kOutages);
  plan.scheduler.maintenance.reset();
  plan.failures = {.per_1000_node_days = 10, .repair_hours = 240};
  CHECK(only(plan, trace).out_of_service_share == Approx(10.0 / 110));
}

TEST_CASE("a plan with the keys of a site opens and saves whole, and refuses rules that cannot hold") {
  const Plan plan = load_plan(sample("plan-1-site.json"), catalog());
  CHECK(plan.scheduler.config.preemption ==
        Preemption{PreemptBy::kQos, PreemptMode::kSuspend, 5 * kMinute, Seconds(11), true, Seconds(35)});
  CHECK(plan.scheduler.outages == std::vector{OutageSpec{"2026-03-02T08:00", 30, 0.25, OutageKind::kUnplanned}});
  CHECK(parse_plan(to_json_text(plan, {}), "plan", {}, catalog()) == plan);
  const auto parse = [](const std::string& scheduler) {
    return parse_plan(R"({"format": "rackcast-plan/1", "workload": {"trace": "x"}, "scheduler": )" + scheduler + '}',
                      "plan", {}, catalog());
  };
  CHECK_THROWS_WITH(parse(R"({"qos": [{"name": "a", "preempts": "b"}, {"name": "b", "preempts": "a"}]})"),
                    Contains("cycle"));
  CHECK_THROWS_WITH(parse(R"({"qos": [{"name": "a", "preempts": "lov"}, {"name": "low"}]})"),
                    Contains("qos[0]") && Contains("low"));
  CHECK_THROWS_WITH(parse(R"({"outages": [{"start": "03/04/2026", "hours": 1}]})"), Contains("outages[0].start"));
  CHECK_THROWS_WITH(parse(R"({"maintenance": {"every_days": 1, "hours": 20}})"), Contains("over half"));
}

TEST_CASE("the time spent on predecessors does not make a backtest on the wrong machine close") {
  // In the log, each job waited 10 h for the one before it, and then 1 h for a node.
  std::string text = "id,user,submit,eligible,wait,runtime,gpus,nodes\n";
  for (int job = 0; job < 4; ++job)
    text += fmt::format("{},ana,0,{},{},36000,1,1\n", job + 1, job * 39'600, job * 39'600 + 3600);
  Trace trace = trace_of(text);
  reconstruct_jobs(trace);
  ForkingSimulator simulator;
  const Backtest backtest =
      must(replay_trace(trace, {UniformMachine{100, {}, 4}, {}, 1, true}, simulator).result.backtest);
  CHECK(backtest.overall.wait_s == Approx(backtest.overall.observed_wait_s).epsilon(0.2));
  CHECK(backtest.grade == "far");
}

TEST_CASE("an account that is closed today keeps the jobs that it ran") {
  const Folder folder;
  folder.write("slurm.conf", "AccountingStorageEnforce=limits\nNodeName=a Gres=gpu:4\n");
  folder.write("sacctmgr-assoc.txt", "Account|User|GrpJobs\nbio||0\n");
  ForkingSimulator simulator;
  const ReplayResult result =
      replay_trace(trace_of("submit,runtime,gpus,account\n0,10,1,bio\n"), {{}, {.slurm = folder.path()}}, simulator)
          .result;
  CHECK(result.jobs_completed == 1);
  CHECK_THAT(joined(result.warnings), Contains("may run no jobs today, such as \"bio\""));
}

TEST_CASE("months whose errors cancel do not make a close backtest") {
  CHECK(graded({{1000, 1050}, {2000, 1900}}).grade == "close");
  CHECK(graded({{1, 4}, {3, 0}}).grade == "close");
  const Backtest cancelling = graded({{3000, 1500}, {1500, 3000}});
  CHECK(cancelling.error.overall == 1);
  CHECK(cancelling.grade == "rough");
  CHECK(cancelling.error.by_month == Approx(3225.0 / 1725));  // a tenth of the mean is added to each
  CHECK(cancelling.error.low == Approx(1725.0 / 3225));
  CHECK(cancelling.error.high == Approx(3225.0 / 1725));
}

TEST_CASE("the error of a backtest widens the ranges of the waits") {
  const Band exact = widened({100, 100, 100}, 0.5, 3);
  CHECK(exact.p10 == Approx(50));
  CHECK(exact.p90 == Approx(300));
  CHECK(widened({100, 100, 100 * std::exp(0.3)}, 1, std::exp(0.4)).p90 == Approx(100 * std::exp(0.5)));

  // The second job of each pair is replayed with a wait of 1,000 s, and the log has 4,000 s.
  const Folder folder;
  std::string text = "submit,wait,runtime,gpus,nodes\n";
  for (int day = 0; day < 20; ++day) text += fmt::format("{0},0,1000,8,1\n{0},4000,1000,8,1\n", day * 86'400);
  Plan plan = plan_for("mcmc", {cluster("one", 1)});
  plan.workload.traces = {folder.write("jobs.csv", text)};
  plan.today = {1, {}, 8};
  ForkingSimulator simulator;
  const auto p90_with_error = [&] {
    Uncertainty uncertainty{.candidates{{.mean_wait{100, 100, 100}}}};
    add_wait_error(uncertainty, plan, load_workload(plan.workload), catalog(), simulator);
    return uncertainty.candidates[0].mean_wait.p90;
  };
  CHECK(p90_with_error() == Approx(400));
  plan.uncertainty.waits = 0.5;
  CHECK(p90_with_error() == Approx(150));
}

}  // namespace rackcast::test
