#include "app/cli/plan_options.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/cli/output_options.hpp"
#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {

Plan read_plan(const std::string& name, const Catalog& catalog) {
  if (name != "-") return load_plan(name, catalog);
  return parse_plan(decode_text(read_standard_input()), "the plan", {}, catalog);
}

void add_profile_flag(CLI::App& command, std::vector<std::filesystem::path>& profiles) {
  add_repeatable(command, "--profile", "FILE", profiles, "Use the measured values in a profile from \"calibrate\"");
}

void add_demand_factor_flag(CLI::App& command, std::optional<double>& factor) {
  add_number(command, "--demand-factor", "F", factor, {0.01, 100}, "Scale demand by resampling users and weeks");
}

void add_budgets_flag(CLI::App& command, std::vector<std::string>& items) {
  add_comma_list(command, "--budgets", items,
                 "Money by year, such as 1=1200000,3=400000. What is not spent carries forward")
      ->type_name("YEAR=AMOUNT,...")
      ->excludes("--budget");
}

std::vector<YearBudget> parse_budgets(const std::vector<std::string>& items) {
  std::vector<YearBudget> budgets;
  for (const std::string& item : items) {
    const auto [year_text, amount_text] = split_once(item, '=');
    const double year = to_number(trimmed(year_text)).value_or(0);
    const double amount = to_number(trimmed(amount_text)).value_or(-1);
    const bool is_year = year >= 1 && year <= 1000 && year == std::floor(year);
    if (!is_year || !std::isfinite(amount) || amount < 0) {
      throw InputError("--budgets",
                       fmt::format("{} is not a year of the plan and an amount. Count years from 1, and write "
                                   "amounts without separators, as in 1=1200000,3=400000.",
                                   in_quotes(item)));
    }
    budgets.push_back({static_cast<int>(year), amount});
  }
  return budgets;
}

void PlanOptions::add_flags(CLI::App& command) {
  CLI::Option* plan =
      add_value(command, "PLAN", "FILE", file, "A plan file, or - for standard input (default: the built-in example)");
  add_value(command, "--example", "NAME", example, "Use a built-in plan: " + listed(example_names(), "or"))
      ->excludes(plan);
  add_demand_factor_flag(command, demand_factor);
  add_value(command, "--cache", "DIR", cache, "Cache replays in this folder, and rerun only those that changed");
  add_profile_flag(command, profiles);
}

Plan PlanOptions::load(const Catalog& catalog) const {
  Plan plan = file ? read_plan(*file, catalog) : example_plan(catalog, example);
  plan.workload.demand_factor = demand_factor.value_or(plan.workload.demand_factor);
  plan.profiles.insert(plan.profiles.end(), profiles.begin(), profiles.end());
  return plan;
}

Plan PlanOptions::load_with_candidates(const Catalog& catalog) const {
  Plan plan = load(catalog);
  require_candidates(plan);
  return plan;
}

void PlanOptions::require_candidates(const Plan& plan) const {
  const std::string name = file == "-" ? "the plan" : file.value_or("the example");
  if (plan.candidates.empty()) throw InputError(name + ": candidates", "there are none to compare. Add at least one.");
}

void PlanOptions::use_cache(Simulator& simulator) const {
  if (!cache) return;
  create_folder(*cache, "--cache");
  simulator.cache = *cache;
}

Plan dated(Plan plan) {
  if (!plan.as_of) plan.as_of = today();
  return plan;
}

}  // namespace rackcast::cli
