// The plan keys that limit every year: "budgets" and "targets".
#include <algorithm>

#include "simcore/planning/plan/sections.hpp"

namespace rackcast::sections {
namespace {

void finish_budget(const JsonField& json, const FieldScope& scope) {
  const Plan& plan = scope.get<Plan>();
  const int year = scope.get<YearBudget>().year;
  if (plan.budget) json.fail("the plan has both \"budget\" and \"budgets\". Keep one of them.");
  if (std::ranges::count(plan.budgets, year, &YearBudget::year) > 1)
    json.at("year").fail(fmt::format("year {} already has a budget. Add the two amounts together.", year));
}

void finish_target(const JsonField& json, const FieldScope& scope) {
  const auto& target = scope.get<WaitTarget>();
  if (target.max_gpus && target.min_gpus > target.max_gpus)
    json.at("min_gpus").fail("it is above max_gpus, so the target covers no job. Swap or correct the two.");
}

}  // namespace

TableOf<YearBudget> budget_fields() {
  TableOf<YearBudget> t;
  t.add("year", &YearBudget::year, "Year")
      .required()
      .range(1, kLastYear)
      .help("The year of the plan, counted from 1, at whose start the money becomes available.");
  t.add("amount", &YearBudget::amount, "Amount")
      .unit("currency")
      .required()
      .range(0, 1e15)
      .help("The money for purchases, including tax.");
  t.finish = finish_budget;
  return t;
}

TableOf<WaitTarget> target_fields() {
  TableOf<WaitTarget> t;
  t.add("wait_hours", &WaitTarget::wait_hours, "Start within")
      .unit("h")
      .required()
      .range(0, 1e5)
      .help("The longest acceptable queue wait, from the time at which a job becomes eligible.");
  t.add("percentile", &WaitTarget::percentile, "Percentile")
      .unit("%")
      .range(1, 100)
      .help("The percentage of the jobs that must start within that time, such as 95.");
  t.add("min_gpus", &WaitTarget::min_gpus, "Smallest job")
      .unit("GPUs")
      .range(0, 1e6)
      .by_default("any")
      .help("The fewest GPUs that a job covered by the target requests.");
  t.add("max_gpus", &WaitTarget::max_gpus, "Largest job")
      .unit("GPUs")
      .range(0, 1e6)
      .by_default("any")
      .help(
          "The most GPUs that a job covered by the target requests. CPU-only jobs are then covered only if a bound is "
          "0.");
  t.add("accounts", &WaitTarget::accounts, "Accounts")
      .by_default("all")
      .help("The accounts whose jobs the target covers.");
  t.finish = finish_target;
  return t;
}

}  // namespace rackcast::sections
