#include <nlohmann/json.hpp>

#include "simcore/compat/hybrid.hpp"
#include "simcore/compat/optimize.hpp"
#include "simcore/compat/replay.hpp"
#include "simcore/compat/sweep.hpp"
#include "simcore/compat/uncertainty.hpp"
#include "simcore/planning/backtest/replay_codes.hpp"
#include "simcore/planning/studies/study_codes.hpp"
#include "simcore/reports/studies/replay_text.hpp"
#include "simcore/reports/studies/search_text.hpp"
#include "simcore/reports/studies/uncertainty_text.hpp"
#include "simcore/reports/uncertainty_report.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

/// A finding's code and arguments, and a part of the sentence that it must give.
struct WordingCase {
  const char* code;
  std::map<std::string, Finding::Argument> arguments;
  const char* expected;

  [[nodiscard]] Finding finding() const { return {.code = code, .arguments = arguments}; }
};

/// A simulator whose every replay fails with the same message, by a signal or not.
class FailingSimulator : public Simulator {
 public:
  FailingSimulator(std::string message, bool by_signal) : message_(std::move(message)), by_signal_(by_signal) {}

  std::vector<TaskResult> run(const std::vector<Task>& tasks, const Progress& progress) override {
    if (calls_++ == 0) return real_.run(tasks, progress);  // the first call prices the cloud
    return std::vector(tasks.size(), TaskResult{{}, message_, by_signal_});
  }
  std::vector<TaskResult> run_apart(const std::vector<ParallelTask>& tasks, const Progress& /*progress*/) override {
    std::vector<TaskResult> results(tasks.size());
    std::ranges::transform(tasks, results.begin(),
                           [this](const ParallelTask& task) { return TaskResult{task(*this)}; });
    return results;
  }

 private:
  ForkingSimulator real_;
  std::string message_;
  bool by_signal_;
  int calls_ = 0;
};

Plan plan_with_generated_jobs(const std::string& candidate, double gpu_hours_per_month) {
  Plan plan = plan_for("llm-finetune", {cluster(candidate, 1)});
  plan.workload.generate = {.gpu_hours_per_month = gpu_hours_per_month, .groups{{"lab", "llm-finetune", 1, 12, 2}}};
  plan.workload.generate->days = 28;
  return plan;
}

}  // namespace

TEST_CASE("every finding of a replay has a sentence") {
  for (const WordingCase& each :
       std::vector<WordingCase>{{code::replay::kInputWarning, {{"message", "A row is broken."}}, "A row is broken."},
                                {code::replay::kResourceNotRequested, {{"resource", "cpus"}}, "requests cores"},
                                {code::replay::kWholeNodes, {}, "whole nodes"},
                                {code::replay::kMixedNodeSplit, {}, "one node per type"},
                                {code::replay::kUnknownGpuType, {{"gpu_type", "k80"}}, "type \"k80\""},
                                {code::replay::kUnknownPartition, {{"partition", "old"}}, "partition \"old\""},
                                {code::replay::kTimeLimitsAssumed,
                                 {{"jobs", 1200.0}, {"limit_multiple", 2.0}},
                                 "1,200 jobs with no time limit"},
                                {code::replay::kJobsUnrunnable,
                                 {{"jobs", 1.0}, {"reason", "is too large"}},
                                 "1 job cannot run: each is too large."}}) {
    ReplayResult result{.findings{each.finding()}};
    narrate(result);
    CHECK_THAT(joined(result.warnings), Contains(each.expected));
  }
  for (const WordingCase& each : std::vector<WordingCase>{
           {code::replay::kWaitsClose, {}, "is close"},
           {code::replay::kErrorsCancel,
            {{"groups", "month"}, {"factor", 1.5}, {"name", "2026-03"}, {"error", -0.6}},
            "in 2026-03 are 60% too short"},
           {code::replay::kWaitsRough, {}, "is rough"},
           {code::replay::kWaitsFarTooShort, {}, "drains"},
           {code::replay::kWaitsFarTooLong, {}, "described in full"},
           {code::replay::kFitGeneralises, {{"availability", 0.8}}, "scheduler.availability to 0.8"},
           {code::replay::kFitDoesNotGeneralise, {}, "would not improve"}}) {
    Backtest backtest{.findings{each.finding()}};
    narrate(backtest);
    CHECK_THAT(joined(backtest.verdict), Contains(each.expected));
  }
}

TEST_CASE("every finding of a search has a sentence") {
  for (const WordingCase& each : std::vector<WordingCase>{
           {code::search::kBoundByBudget, {{"excess", 500.0}, {"currency", "EUR"}}, "budget by EUR 500"},
           {code::search::kBoundByRoomPower, {{"excess_kw", 2.5}}, "by 2.5 kW"},
           {code::search::kBoundByRacks, {}, "more racks"},
           {code::search::kBoundByJobSize, {}, "would not fit"},
           {code::search::kBoundByOverload, {}, "overloaded"},
           {code::search::kBoundByBursting, {}, "in the cloud"},
           {code::search::kBoundByWaitTarget, {{"wait_p95_s", 45.0}}, "45 s"},
           {code::search::kFreeToGrow, {}, "from growing."},
           {code::search::kFreeToResize, {}, "shrinking"},
           {code::search::kDesignFailed,
            {{"design", "D"}, {"error", "it crashed."}},
            "D was dropped, because it crashed."},
           {code::search::kRetiresForRoom, {{"nodes", "v100"}, {"excess_kw", 3.0}}, "power limit by 3.0 kW"},
           {code::search::kRetiresForRoom, {{"nodes", "v100"}}, "more racks"},
           {code::search::kRetiresToSave, {{"nodes", "v100"}}, "cost more to run"},
           {code::search::kSeparateFabric, {{"fabric", "roce-100"}}, "of their own (roce-100)"},
           {code::search::kNarrowMargin, {{"year", 5.0}, {"wait_s", 45.0}, {"limit_s", 50.0}}, "45 s against 50 s"},
           {code::search::kSimplerDesign,
            {{"design", "D"}, {"extra", 900.0}, {"currency", "EUR"}},
            "EUR 900 more, \"D\""},
           {code::search::kNoBudget, {}, "No budget"},
           {code::search::kNoWaitTarget, {}, "No wait target"},
           {code::search::kJobUnrunnable, {{"reason", "is too large"}}, "it is too large."}}) {
    CHECK_THAT(describe_search_finding(each.finding()), Contains(each.expected));
  }
}

TEST_CASE("every finding of a hybrid curve has a sentence") {
  const decltype(Finding::arguments) hybrid_point{
      {"nodes", 3.0},      {"node", "8 x T4"},         {"tco", 900.0},     {"currency", "EUR"}, {"cloud_share", 0.25},
      {"worst_year", 2.0}, {"worst_wait_p95_s", 45.0}, {"has_estate", 0.0}};
  for (const WordingCase& each :
       std::vector<WordingCase>{{code::hybrid::kNothingFeasible, {}, "No number of these nodes"},
                                {code::hybrid::kRentEverything, {{"tco", 900.0}, {"currency", "EUR"}}, "EUR 900"},
                                {code::hybrid::kOwnNodes, hybrid_point, "own 3 nodes of 8 x T4"},
                                {code::hybrid::kMostlyRented, hybrid_point, "rent most of the work"},
                                {code::hybrid::kKeepEstate, hybrid_point, "within 45 s in the worst year (year 2)"},
                                {code::hybrid::kBurstRuleAssumed, {}, "no burst rule"},
                                {code::hybrid::kLargestIsCheapest, {}, "largest number"}}) {
    CHECK_THAT(joined(narrated_curve({.curve{.findings{each.finding()}}, .rent_is_priced = true}).summary),
               Contains(each.expected));
  }
}

TEST_CASE("every finding of an uncertainty analysis has a sentence") {
  for (const WordingCase& each :
       std::vector<WordingCase>{{code::uncertainty::kDecisionChanges,
                                 {{"input", "cloud_prices"}, {"spreads", -1.0}, {"value", 0.8}},
                                 "cloud prices 20% lower. Then renting is best."},
                                {code::uncertainty::kDecisionChanges,
                                 {{"input", "tariff"}, {"spreads", 1.0}, {"value", 1.5}, {"candidate", "Renting"}},
                                 "Then \"Renting\" is best."},
                                {code::uncertainty::kChoiceRuledOut,
                                 {{"input", "growth"}, {"spreads", 2.0}, {"value", 0.3}, {"choice", "small"}},
                                 "30% per year. Then renting is best, because \"small\""},
                                {code::uncertainty::kDecisionHolds, {{"spreads", 3.0}}, "3 times its spread"},
                                {code::uncertainty::kDefaultSpread,
                                 {{"input", "speed_ups"}, {"low", 0.0}, {"high", 2.0}},
                                 "1.00x instead of 2x to 4.00x"}}) {
    Uncertainty uncertainty{.findings{each.finding()}};
    narrate(uncertainty, "EUR");
    CHECK_THAT(uncertainty.findings.front().text, Contains(each.expected));
  }
}

TEST_CASE("a replay returns codes and no sentences, and its grade survives JSON with or without findings") {
  ForkingSimulator simulator;
  // The second job must wait 100 s for the only GPU, and the trace says that it waited 150 s.
  const Trace trace = trace_of("submit,wait,runtime,gpus\n0,0,100,1\n0,150,100,1\n0,0,100,2\n");
  const ReplayResult result =
      simulate_trace(trace, {UniformMachine{1, {}, 1}, {.policy = PolicyKind::kFifo}, 1, true}, simulator).result;
  CHECK(result.warnings.empty());
  CHECK(find_code(result.findings, code::replay::kJobsUnrunnable) != nullptr);
  CHECK(must(result.backtest).verdict.empty());
  CHECK(must(result.backtest).agreement == Agreement::kRough);

  auto saved = nlohmann::json::parse(to_json_text(result));
  CHECK(saved["backtest"]["grade"] == "rough");
  CHECK(from_json_text<ReplayResult>(saved.dump()).findings == result.findings);
  saved.erase("findings");
  saved["backtest"].erase("findings");
  CHECK(must(from_json_text<ReplayResult>(saved.dump()).backtest).agreement == Agreement::kRough);
}

TEST_CASE("a candidate named Renting is not mistaken for renting") {
  const bool is_busy = GENERATE(true, false);  // a busy node beats the cloud's list prices, and an idle one does not
  const Plan plan = plan_with_generated_jobs("Renting", is_busy ? 4000 : 50);
  const Trace trace = load_workload(plan.workload);
  Comparison comparison = compared(plan, trace);
  REQUIRE((comparison.candidates.front().tco < comparison.candidates.front().cloud_cost) == is_busy);
  ForkingSimulator simulator;
  add_uncertainty(comparison, 2, plan, trace, catalog(), simulator);

  const Uncertainty uncertainty = must(from_json_text<Comparison>(to_json_text(comparison)).uncertainty);
  CHECK(uncertainty.choice_index.has_value() == is_busy);
  CHECK(uncertainty.runner_up_index.has_value() != is_busy);
  const std::string shown = is_busy ? "\"Renting\"" : "Renting";
  CHECK(uncertainty.summary.front().starts_with(shown + " is the best choice"));
  CHECK(tornado_table(uncertainty, "USD").rows.front().back() == shown);
}

TEST_CASE("a design's binding limit is an enum that survives JSON") {
  Plan plan = plan_with_generated_jobs("one", 2000);
  plan.search = {.gpus{"H100-SXM"}, .fabrics{"roce-100"}, .tiers{"nfs-nvme"}, .gpus_per_node{8}, .burst = false};
  plan.site.max_it_kw = 15;  // enough for one node of eight 700 W GPUs, and not for two
  ForkingSimulator simulator;
  Comparison result = search_designs(plan, load_workload(plan.workload), catalog(), simulator);
  CHECK(result.recommendation.empty());
  narrate_search(result);
  const Found found = must(from_json_text<Comparison>(to_json_text(result)).candidates.at(0).found);
  CHECK(found.limit == BindingLimit::kRoomPower);
  CHECK(found.binding_limit == "room power");
  CHECK_THAT(found.binding, Contains("power limit"));
}

TEST_CASE("a sweep stops for a simulation that was killed, whatever its message says") {
  Sweep sweep(plan_with_generated_jobs("one", 500), {"years=2"}, catalog());
  FailingSimulator killed("out of memory", true);
  CHECK_THROWS_AS(sweep.run(0, 1, killed), SimulationKilled);
  FailingSimulator failed("the simulation was stopped by bad input", false);
  CHECK(sweep.run(0, 1, failed).rows.at(0).back() == "the simulation was stopped by bad input");
}

TEST_CASE("a sweep's input files include those that its axes name") {
  const Folder folder;
  const auto trace = [&](const char* name) { return folder.write(name, "submit,runtime,gpus\n0,1,1\n"); };
  Plan plan = plan_for("mcmc", {cluster("one")});
  plan.workload.traces = {trace("planned.csv")};
  const Sweep sweep(
      plan, {"budget=1..50000", fmt::format("workload.trace={},{}", trace("a.csv").string(), trace("b.csv").string())},
      catalog());
  CHECK(sweep.input_files() == std::vector{trace("planned.csv"), trace("a.csv"), trace("b.csv")});
}

}  // namespace rackcast::test
