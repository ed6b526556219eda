#include "app/cli/commands.hpp"

#include <fmt/core.h>

#include "hardware_db/support/files.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {
Plan read_plan(const std::string& name, const Catalog& catalog) {
  if (name != "-") return load_plan(name, catalog);
  return parse_plan(decode_text(read_standard_input()), "the plan", {}, catalog);
}

void emit(const Arguments& arguments, std::string_view text) {
  arguments.out ? write_file(*arguments.out, text) : fmt::print("{}", text);
}

Plan named_plan(const Arguments& arguments, const Catalog& catalog) {
  Plan plan = arguments.plan ? read_plan(*arguments.plan, catalog) : example_plan(catalog, arguments.example);
  plan.workload.demand_factor = arguments.demand_factor.value_or(plan.workload.demand_factor);
  plan.profiles.insert(plan.profiles.end(), arguments.profiles.begin(), arguments.profiles.end());
  return plan;
}

Plan plan_to_compare(const Arguments& arguments, const Catalog& catalog) {
  Plan plan = named_plan(arguments, catalog);
  if (!plan.as_of) plan.as_of = today();
  const std::string name = arguments.plan == "-" ? "the plan" : arguments.plan.value_or("the example");
  if (plan.candidates.empty()) throw InputError(name + ": candidates", "there are none to compare. Add at least one.");
  return plan;
}

void use_cache(const Arguments& arguments, Simulator& simulator) {
  if (!arguments.cache) return;
  std::error_code error;
  std::filesystem::create_directories(*arguments.cache, error);
  if (error)
    throw InputError(*arguments.cache, "cannot be made a folder (" + error.message() + "). Give --cache another.");
  simulator.cache = *arguments.cache;
}

void refuse_to_overwrite_input(const Arguments& arguments, const Plan& plan) {
  std::vector<std::filesystem::path> inputs = plan.workload.traces;
  inputs.insert(inputs.end(), plan.tender.quotes.begin(), plan.tender.quotes.end());
  if (arguments.plan) inputs.emplace_back(*arguments.plan);
  for (const auto& input : inputs) {
    if (std::error_code absent; arguments.out && std::filesystem::equivalent(input, *arguments.out, absent)) {
      throw InputError(*arguments.out, "this file is also an input, and would be lost. Write to another.");
    }
  }
}

void refuse_to_overwrite_plan(const Arguments& arguments) {
  if (std::error_code absent; arguments.out && std::filesystem::is_regular_file(*arguments.out, absent))
    throw InputError(*arguments.out, "this file is there already, and may be a plan of yours. Choose another name.");
}

}  // namespace rackcast::cli
