// The fixes for findings that rule an option out, or that leave it short of something.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/comparison/purchase.hpp"
#include "simcore/planning/comparison/verdict/rent_option.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/findings/fix_parts.hpp"
#include "simcore/reports/findings/verdict_caveats.hpp"
#include "simcore/reports/fleet/rounding.hpp"

namespace rackcast::fixes {
namespace {

int year_of(const Finding& finding) {
  return finding.arguments.contains("year") ? static_cast<int>(finding.number("year")) : 1;
}

/// Lists the option's findings that have the code of this one, such as those of other years.
std::vector<const Finding*> repeats_of(const Case& c) {
  if (c.option == nullptr) return {&c.finding};
  std::vector<const Finding*> repeats;
  for (const Finding& finding : c.option->findings) {
    if (finding.code == c.finding.code) repeats.push_back(&finding);
  }
  return repeats;
}

/// Returns the most that the option needs of something, in whole multiples of `unit`.
double most_needed(const Case& c, const char* argument, double unit = 1) {
  double most = 0;
  for (const Finding* finding : repeats_of(c)) most = std::max(most, finding->number(argument));
  return std::ceil(most / unit);
}

std::optional<Fix> raise_budget(const Case& c) {
  const auto money = [&](Money amount) { return in_words(amount, c.comparison.currency); };
  if (c.plan.budgets.empty()) {
    const Money due = rounded_up(Money(c.finding.number("due")));
    return Fix{"Raise the budget to " + money(due), [due](Plan& plan) { plan.budget = due.amount(); }};
  }
  std::vector<YearBudget> budgets = c.plan.budgets;
  Money added;
  for (const Finding* finding : repeats_of(c)) {
    const auto year = year_of(*finding);
    const Money more = rounded_up(Money(finding->number("due") - finding->number("budget")));
    auto budget = std::ranges::find_if(budgets, [&](const YearBudget& each) { return each.year >= year; });
    if (budget == budgets.end() || budget->year != year) budget = budgets.insert(budget, {year, 0});
    budget->amount += more.amount();
    added += more;
  }
  return Fix{fmt::format("Add {} to the budgets", money(added)), [budgets](Plan& plan) { plan.budgets = budgets; }};
}

template <typename Number>
Fix raise_site_limit(std::optional<Number> SiteSpec::* limit, double needed, const char* label) {
  return {fmt::format(fmt::runtime(label), grouped(needed)),
          [limit, needed](Plan& plan) { plan.site.*limit = static_cast<Number>(needed); }};
}

std::optional<Fix> add_bursting(const Case& c) {
  const Candidate* candidate = c.candidate();
  if (candidate == nullptr || candidate->burst || (c.plan.existing && c.plan.existing->burst)) return std::nullopt;
  const BurstRule rule = c.finding.arguments.contains("after_hours") ? BurstRule{c.finding.number("after_hours")}
                                                                     : timely_burst_rule(c.plan);
  return change_candidate(*candidate, "Burst to the cloud after " + in_words(rule.after_wait_hours * kHour),
                          [rule](Candidate& changed) { changed.burst = rule; });
}

/// Adds enough nodes to bring the load of the busiest year down to one at which a queue still empties. It applies
/// only to a fleet of one kind of node that is short of GPUs, since nothing else scales with the number of nodes.
std::optional<Fix> add_nodes(const Case& c) {
  constexpr double kWorkableLoad = 0.85;
  const Candidate* candidate = c.candidate();
  if (candidate == nullptr || c.option == nullptr || c.plan.existing || !c.plan.targets.empty() ||
      candidate->cluster.nodes.size() != 1)
    return std::nullopt;
  double load = 0;
  for (const YearResult& year : c.option->by_year) {
    if (year.overloaded && (year.bottleneck != Bottleneck::kGpus || year.gpus == 0)) return std::nullopt;
    load = std::max({load, year.offered_load, year.demand_gpu_hours / std::max(1.0, year.capacity_gpu_hours)});
  }
  const int count = candidate->cluster.nodes.front().count;
  // Beyond three times its size, it is another design.
  if (candidate->cluster.nodes.front().owned || load > 3 * kWorkableLoad) return std::nullopt;
  const int more = std::max(1, static_cast<int>(std::ceil(count * load / kWorkableLoad)) - count);
  return change_candidate(*candidate, "Add " + counted(static_cast<std::size_t>(more), "node"),
                          [nodes = count + more](Candidate& changed) {
                            if (!changed.cluster.nodes.empty()) changed.cluster.nodes.front().count = nodes;
                          });
}

std::optional<Fix> add_capacity(const Case& c) {
  const std::optional<Fix> nodes = add_nodes(c);
  return nodes ? nodes : add_bursting(c);
}

std::optional<Fix> relax_targets(const Case& c) {
  // No target is long enough for a queue that grows without limit.
  if (c.option == nullptr || std::ranges::any_of(c.option->by_year, &YearResult::overloaded)) return std::nullopt;
  std::map<std::size_t, double> hours;
  for (const YearResult& year : c.option->by_year) {
    for (std::size_t index = 0; index < year.targets.size(); ++index) {
      if (!year.targets[index].met)
        hours[index] = std::max(hours[index], std::ceil(10 * (Seconds(year.targets[index].wait_s) / kHour)) / 10);
    }
  }
  if (hours.empty()) return std::nullopt;
  return Fix{hours.size() == 1 ? fmt::format("Accept a wait of {} h", grouped(hours.begin()->second, 1))
                               : "Accept these waits",
             [hours](Plan& plan) {
               for (const auto& [index, wait] : hours) {
                 if (index < plan.targets.size()) plan.targets[index].wait_hours = wait;
               }
             }};
}

std::optional<Fix> add_storage(const Case& c) {
  const Candidate* candidate = c.candidate();
  if (candidate == nullptr || c.option == nullptr || c.option->by_year.empty()) return std::nullopt;
  // Laying a plan's own entries over the catalogue is slow, so that is done only for a tier that they define.
  const auto name_of_tier = [&](const std::string& id) {
    const StorageTier* known = c.base.tiers.find(id);
    return known != nullptr ? known->name : catalog_of(c.plan, c.base)->tiers.at(id).name;
  };
  const std::vector<StorageSpec>& tiers = candidate->cluster.storage;
  const auto tier = std::ranges::find_if(tiers, [&](const StorageSpec& spec) {
    return !spec.owned && !spec.retire_year && spec.buy_year.value_or(1) <= year_of(c.finding) &&
           name_of_tier(spec.tier) == c.finding.word("tier");
  });
  if (tier == tiers.end()) return std::nullopt;
  // Checkpoints grow with demand, so the storage must hold those of the busiest year.
  const std::vector<YearResult>& years = c.option->by_year;
  const double growth = std::ranges::max(years, {}, &YearResult::demand_factor).demand_factor /
                        years.at(static_cast<std::size_t>(year_of(c.finding) - 1)).demand_factor;
  const double tb = std::ceil(tier->tb + c.finding.number("datasets_tb") + growth * c.finding.number("checkpoints_tb") -
                              c.finding.number("capacity_tb"));
  return change_candidate(*candidate, fmt::format("Buy {} TB", grouped(tb)),
                          [index = static_cast<std::size_t>(tier - tiers.begin()), tb](Candidate& changed) {
                            if (index < changed.cluster.storage.size()) changed.cluster.storage[index].tb = tb;
                          });
}

std::optional<Fix> fit_nics(const Case& c) {
  const Candidate* candidate = c.candidate();
  if (candidate == nullptr || candidate->cluster.nodes.size() != 1) return std::nullopt;
  const auto slots = static_cast<int>(c.finding.number("slots"));
  if (slots < 1) return std::nullopt;
  return change_candidate(*candidate, fmt::format("Use {} per node", counted(static_cast<std::size_t>(slots), "NIC")),
                          [slots](Candidate& changed) {
                            changed.cluster.nics_per_node = slots;
                            for (NodeGroupSpec& group : changed.cluster.nodes) group.nics.reset();
                          });
}

using Made = std::optional<Fix>;

constexpr std::array kLimitRules{
    Rule{code::kOverBudget, raise_budget},
    Rule{code::kRoomPower,
         [](const Case& c) -> Made {
           return raise_site_limit(&SiteSpec::max_it_kw, most_needed(c, "needed_w", 1000), "Raise the limit to {} kW");
         }},
    Rule{code::kRackCount,
         [](const Case& c) -> Made {
           return raise_site_limit(&SiteSpec::max_racks, most_needed(c, "needed_racks"), "Allow {} racks");
         }},
    Rule{code::kRackPower,
         [](const Case& c) -> Made {
           return raise_site_limit(&SiteSpec::max_rack_kw, most_needed(c, "needed_w", 1000), "Allow {} kW per rack");
         }},
    Rule{code::kRackWeight,
         [](const Case& c) -> Made {
           return raise_site_limit(&SiteSpec::max_rack_kg, most_needed(c, "needed_kg"), "Allow {} kg per rack");
         }},
    Rule{code::kRackHeight,
         [](const Case& c) -> Made {
           return raise_site_limit(&SiteSpec::rack_units, most_needed(c, "needed_units"), "Use racks of {} U");
         }},
    Rule{code::kLiquidCooling,
         [](const Case&) -> Made {
           return Fix{"Plan for liquid cooling", [](Plan& plan) { plan.site.cooling = "liquid"; }};
         }},
    Rule{code::kOverloaded, add_capacity},
    Rule{code::kOverloadedLater, add_capacity},
    Rule{code::kHybridOption, add_bursting},
    Rule{code::kTargetMissed, relax_targets},
    Rule{code::kStorageTooSmall, add_storage},
    Rule{code::kTooManyNics, fit_nics}};

}  // namespace

std::span<const Rule> limit_rules() { return kLimitRules; }

}  // namespace rackcast::fixes
