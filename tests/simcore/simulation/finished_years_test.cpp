#include "simcore/reports/fleet_report.hpp"
#include "simcore/reports/studies/progress_text.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

struct TaskCounter : ForkingSimulator {
  std::vector<TaskResult> run(const std::vector<Task>& tasks, const Progress& progress) override {
    count += tasks.size();
    return ForkingSimulator::run(tasks, progress);
  }
  std::size_t count = 0;
};

}  // namespace

TEST_CASE("each year is delivered before the next is replayed, with the final figures and no further replay") {
  Plan plan = plan_for("llm-finetune", {cluster("small", 1), cluster("large", 3)});
  plan.years = 3;
  plan.workload.growth = 0.8;
  plan.targets = {{.wait_hours = 1}};
  if (GENERATE(false, true)) plan.existing = {.cluster = cluster("owned", 1).cluster};
  const Trace trace = steady(800, 8, 0.9, 1);

  TaskCounter simulator;
  std::vector<FinishedYear> years;
  std::vector<std::size_t> tasks_before;
  const Comparison result = compare(plan, trace, catalog(), simulator, {}, [&](const FinishedYear& year) {
    years.push_back(from_json_text<FinishedYear>(to_json_text(year)));
    tasks_before.push_back(simulator.count);
  });
  TaskCounter unheard;
  CHECK(to_json_text(result) == to_json_text(compare(plan, trace, catalog(), unheard)));
  CHECK(simulator.count == unheard.count);
  REQUIRE(years.size() == 3);
  CHECK(tasks_before[0] < tasks_before[1]);

  const std::vector<CandidateResult> shown = with_baseline_first(result).candidates;
  for (std::size_t index = 0; index < shown.size(); ++index) {
    CHECK(years[0].candidates.at(index).utilization == shown[index].utilization);
    for (std::size_t year = 0; year < years.size(); ++year) {
      const CandidateInYear& early = years[year].candidates.at(index);
      const YearResult& last = shown[index].by_year.at(year);
      CHECK(shown[index].name.starts_with(early.name));
      CHECK(early.is_baseline == shown[index].is_baseline);
      CHECK(early.figures.offered_load == last.offered_load);
      CHECK(early.figures.overloaded == last.overloaded);
      CHECK(must(early.figures.wait_s).p95 == must(last.wait_s).p95);
      CHECK(early.figures.targets.at(0).met == last.targets.at(0).met);
    }
  }
}

TEST_CASE("the table of a running comparison marks failed candidates and unfinished years") {
  const FinishedYear first{1,
                           3,
                           {{.name = "broken", .error = "no luck"},
                            {.name = "full", .figures{.gpus = 8, .offered_load = 1.3, .overloaded = true}}}};
  using Rows = std::vector<std::vector<std::string>>;
  CHECK(years_so_far_table({first}).rows == Rows{{"Year 1", "failed", "130%, overloaded"},
                                                 {"Year 2", "running…", "running…"},
                                                 {"Year 3", "not started", "not started"}});
  CHECK(finished_year_table(first).rows.at(1) == std::vector<std::string>{"Offered load", kNoFigure, "130%"});
}

}  // namespace rackcast::test
