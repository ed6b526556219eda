// Code as it was written against 0.2.0, with that release's include paths and names.
#include "hardware_db/catalog.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/compare.hpp"
#include "simcore/planning/report.hpp"
#include "simcore/planning/search/optimize.hpp"
#include "simcore/planning/study.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

/// A user's own simulator, which overrides the released virtual functions.
class CountingSimulator : public Simulator {
 public:
  std::size_t tasks_run = 0, errands_run = 0;

  std::vector<TaskResult> run(const std::vector<Task>& tasks, const Progress& progress) override {
    tasks_run += tasks.size();
    return inner_.run(tasks, progress);
  }
  std::vector<TaskResult> run_apart(const std::vector<Errand>& errands, const Progress& progress) override {
    errands_run += errands.size();
    return inner_.run_apart(errands, progress);
  }

 private:
  ForkingSimulator inner_;
};

}  // namespace

TEST_CASE("compare() and Study still return a result with its sentences") {
  Plan plan = example_plan(Catalog::built_in(), "small-firm");
  const Trace trace = load_workload(plan.workload);
  CountingSimulator simulator;
  const Comparison result = compare(plan, trace, Catalog::built_in(), simulator);
  CHECK(simulator.tasks_run > 0);
  CHECK_THAT(joined(result.recommendation), Contains("is the cheapest candidate"));
  CHECK_THAT(joined(result.recommendation), Contains(joined(reservations(result))));
  CHECK(to_json_text(from_json_text<Comparison>(to_json_text(result))) == to_json_text(result));
  CHECK(comparison_table(result).candidates == plan.candidates.size());

  plan.budget = 1;
  const Comparison too_dear = Study(plan, trace, Catalog::built_in(), simulator).compare(false);
  CHECK_THAT(joined(too_dear.candidates.at(0).violations), Contains("over the budget"));
  CHECK_THAT(joined(price_purchase(plan, plan.candidates.at(0), Catalog::built_in()).violations),
             Contains("over the budget"));
}

TEST_CASE("recommend() still ranks results that the caller built from released members") {
  Comparison comparison{.currency = "EUR", .years = 5};
  for (const double tco : {100.0, 300.0, 200.0}) {
    CandidateResult& candidate = comparison.candidates.emplace_back();
    candidate.name = std::to_string(tco);
    candidate.tco = Money(tco);
  }
  comparison.candidates[0].violations = {"It is too heavy for the floor."};
  recommend(comparison);
  CHECK(comparison.candidates[0].rank == std::nullopt);
  CHECK(comparison.candidates[1].rank == 2);
  CHECK(comparison.candidates[2].rank == 1);
  CHECK_FALSE(disqualification(comparison.candidates[0]).empty());
  CHECK(comparison.candidates[0].violations.size() == 1);
}

TEST_CASE("a search still runs its parallel work through a simulator's run_apart") {
  Plan plan = example_plan(Catalog::built_in(), "small-firm");
  plan.search = {.gpus = {"H100-PCIe"}, .max_nodes = 1, .effort = 10};
  CountingSimulator simulator;
  const Comparison found = optimize(plan, load_workload(plan.workload), Catalog::built_in(), simulator);
  CHECK(simulator.errands_run > 0);
  CHECK_FALSE(found.recommendation.empty());
  CHECK_FALSE(must(found.candidates.at(0).found).binding.empty());
}

}  // namespace rackcast::test
