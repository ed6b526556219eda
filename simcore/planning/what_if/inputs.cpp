// Reads and sets the plan keys that the what-if controls stand for.
#include <algorithm>
#include <cmath>

#include "hardware_db/support/limits.hpp"
#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/plan/names/candidate_names.hpp"
#include "simcore/planning/what_if/kept_catalog.hpp"
#include "simcore/planning/what_if/what_if.hpp"

namespace rackcast {
namespace {

/// Returns the first group of GPU nodes that a candidate buys, or null if there is none.
template <typename AnyPlan>
auto* bought_nodes(AnyPlan& plan, std::optional<std::size_t> candidate) {
  decltype(plan.candidates.front().cluster.nodes.data()) none = nullptr;
  if (!candidate || *candidate >= plan.candidates.size()) return none;
  auto& groups = plan.candidates[*candidate].cluster.nodes;
  const auto found = std::ranges::find_if(groups, [](const NodeGroupSpec& g) { return !g.owned && g.has_gpus(); });
  return found == groups.end() ? none : &*found;
}

void set_first_budget(Plan& plan, std::optional<double> amount) {
  // A year without an entry in `budgets` has no new money, so the only way to lift year 1's limit is to lift them all.
  if (!amount) plan.budgets.clear();
  if (!amount || plan.budgets.empty()) {
    plan.budget = amount;
  } else if (const auto first = std::ranges::find(plan.budgets, 1, &YearBudget::year); first != plan.budgets.end()) {
    first->amount = *amount;
  } else {
    plan.budgets.insert(plan.budgets.begin(), {1, *amount});
  }
}

void set_first_target(std::vector<WaitTarget>& targets, std::optional<double> hours) {
  if (hours) {
    (targets.empty() ? targets.emplace_back() : targets.front()).wait_hours = *hours;
  } else if (!targets.empty()) {
    targets.erase(targets.begin());
  }
}

void set_bought_nodes(Plan& plan, std::optional<std::size_t> candidate, std::optional<double> count) {
  NodeGroupSpec* group = bought_nodes(plan, candidate);
  if (group == nullptr || !count || !candidate) return;
  const Plan before = plan;
  group->count = static_cast<int>(std::lround(std::clamp<double>(*count, 1, limit::kNodesInGroup)));
  keep_names_true(before, plan);
}

void restore_nodes(Plan& plan, const Plan& pinned, std::size_t index) {
  NodeGroupSpec* group = bought_nodes(plan, index);
  const NodeGroupSpec* original = bought_nodes(pinned, index);
  if (group == nullptr || original == nullptr || group->count == original->count) return;
  Candidate& candidate = plan.candidates[index];
  const Candidate changed = candidate;
  const std::string& name = pinned.candidates[index].name;
  const bool is_name_free = candidate.name == name || std::ranges::count(plan.candidates, name, &Candidate::name) == 0;
  group->count = original->count;
  candidate.name = name;
  if (!is_name_free || candidate != pinned.candidates[index]) candidate = changed;
}

}  // namespace

WhatIfBounds what_if_bounds(WhatIfInput input) {
  constexpr std::array<WhatIfBounds, kWhatIfKeys.size()> kBounds{
      {{0, 1e15}, {0.1, 1e7}, {0, 1e5}, {-0.5, 2}, {1, limit::kNodesInGroup}, {0, 1e6}, {0.01, 100}, {0.01, 100}}};
  return kBounds.at(static_cast<std::size_t>(input));
}

std::optional<double> what_if_value(const Plan& plan, WhatIfInput input, std::optional<std::size_t> candidate,
                                    const Catalog& base) {
  switch (input) {
    case WhatIfInput::kBudget: return budget_through(plan, 1);
    case WhatIfInput::kRoomPower: return plan.site.max_it_kw;
    case WhatIfInput::kWaitTarget:
      return plan.targets.empty() ? std::nullopt : std::optional(plan.targets.front().wait_hours);
    case WhatIfInput::kGrowth: return plan.workload.growth;
    case WhatIfInput::kNodes: {
      const NodeGroupSpec* group = bought_nodes(plan, candidate);
      return group == nullptr ? std::nullopt : std::optional<double>(group->count);
    }
    case WhatIfInput::kElectricity:
      return resolve_site(plan.site, plan.currency.value_or(kDefaultCurrency), *kept_catalog_of(plan, base))
          .electricity_per_kwh.value();
    case WhatIfInput::kHardwarePrices: return plan.finance.hardware_price_factor;
    case WhatIfInput::kCloudPrices: return plan.cloud.price_factor;
  }
  return std::nullopt;
}

void set_what_if(Plan& plan, WhatIfInput input, std::optional<double> value, std::optional<std::size_t> candidate) {
  switch (input) {
    case WhatIfInput::kBudget: set_first_budget(plan, value); break;
    case WhatIfInput::kRoomPower: plan.site.max_it_kw = value; break;
    case WhatIfInput::kWaitTarget: set_first_target(plan.targets, value); break;
    case WhatIfInput::kGrowth: plan.workload.growth = value.value_or(0); break;
    case WhatIfInput::kNodes: set_bought_nodes(plan, candidate, value); break;
    case WhatIfInput::kElectricity: plan.site.electricity_per_kwh = value; break;
    case WhatIfInput::kHardwarePrices: plan.finance.hardware_price_factor = value.value_or(1); break;
    case WhatIfInput::kCloudPrices: plan.cloud.price_factor = value.value_or(1); break;
  }
}

void restore_what_ifs(Plan& plan, const Plan& pinned) {
  // Where both plans have a list, only its first entry is a what-if.
  if (!plan.budgets.empty() && std::ranges::count(pinned.budgets, 1, &YearBudget::year) > 0) {
    set_first_budget(plan, budget_through(pinned, 1));
  } else {
    plan.budget = pinned.budget;
    plan.budgets = pinned.budgets;
  }
  if (!plan.targets.empty() && plan.targets.size() == pinned.targets.size()) {
    plan.targets.front() = pinned.targets.front();
  } else if (plan.targets.size() + 1 == pinned.targets.size()) {
    plan.targets.insert(plan.targets.begin(), pinned.targets.front());
  } else {
    set_first_target(plan.targets,
                     pinned.targets.empty() ? std::nullopt : std::optional(pinned.targets.front().wait_hours));
  }
  plan.site.max_it_kw = pinned.site.max_it_kw;
  plan.workload.growth = pinned.workload.growth;
  plan.site.electricity_per_kwh = pinned.site.electricity_per_kwh;
  plan.finance.hardware_price_factor = pinned.finance.hardware_price_factor;
  plan.cloud.price_factor = pinned.cloud.price_factor;
  for (std::size_t index = 0; index < std::min(plan.candidates.size(), pinned.candidates.size()); ++index)
    restore_nodes(plan, pinned, index);
}

}  // namespace rackcast
