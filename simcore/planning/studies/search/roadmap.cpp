#include "simcore/planning/studies/search/roadmap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "simcore/planning/plan/names/design_name.hpp"

namespace rackcast::roadmap {

NodeGroupSpec order_of(NodeGroupSpec type, int count, int year) {
  type.count = count;
  type.buy_year = as_buy_year(year);
  return type;
}

bool is_same_type(const NodeGroupSpec& a, const NodeGroupSpec& b) {
  return a.gpu == b.gpu && a.gpus_per_node == b.gpus_per_node && a.gpu_slots == b.gpu_slots && a.owned == b.owned &&
         a.mig == b.mig && a.jobs_per_gpu == b.jobs_per_gpu && a.max_utilization == b.max_utilization;
}

int count_gpu_nodes(const Candidate& design) {
  int nodes = 0;
  for (const NodeGroupSpec& group : design.cluster.nodes) nodes += group.has_gpus() ? group.count : 0;
  return nodes;
}

std::set<int> node_order_years(const Candidate& design) {
  std::set<int> years;
  for (const NodeGroupSpec& group : design.cluster.nodes) {
    if (is_bought(group)) years.insert(year_of(group));
  }
  return years;
}

std::set<int> order_years(const Candidate& design) {
  std::set<int> years = node_order_years(design);
  for (const NodeGroupSpec& group : design.cluster.nodes) {
    if (group.fill_year) years.insert(*group.fill_year);
  }
  for (const StorageSpec& storage : design.cluster.storage) {
    if (!storage.owned) years.insert(storage.buy_year.value_or(1));
  }
  for (const EstateChange& change : design.fill) years.insert(change.year);
  return years;
}

bool has_separate_fabric(const Candidate& design, const Plan& plan) {
  return plan.existing && design.cluster.fabric && !node_order_years(design).empty() &&
         design.cluster.fabric != plan.existing->cluster.fabric.value_or(kDefaultFabric);
}

int count_steps(const Candidate& design, const Plan& plan) {
  return static_cast<int>(order_years(design).size() + design.retire.size()) + (design.burst ? 1 : 0) +
         (has_separate_fabric(design, plan) ? 1 : 0) +
         (std::ranges::any_of(design.cluster.nodes, &NodeGroupSpec::is_for_light_jobs) ? 1 : 0);
}

int count_node_types(const Candidate& design) {
  std::set<std::tuple<std::string, int, bool>> types;
  for (const NodeGroupSpec& group : design.cluster.nodes) {
    if (is_bought(group)) types.emplace(group.gpu, group.gpus_per_node, group.is_for_light_jobs());
  }
  return static_cast<int>(types.size());
}

void tidy(Candidate& design) {
  std::vector<NodeGroupSpec> groups;
  for (const NodeGroupSpec& group : design.cluster.nodes) {
    const auto equal = std::ranges::find_if(groups, [&](const NodeGroupSpec& other) {
      return is_bought(group) && order_of(other, 1, year_of(other)) == order_of(group, 1, year_of(group));
    });
    if (group.count > 0) (equal == groups.end() ? void(groups.push_back(group)) : void(equal->count += group.count));
  }
  const auto place = [all = groups](const NodeGroupSpec& group) {
    if (!is_bought(group)) return std::tuple(true, false, 0, std::string(), 0, 0);
    int first_year = year_of(group);
    for (const NodeGroupSpec& other : all) {
      if (is_same_type(group, other)) first_year = std::min(first_year, year_of(other));
    }
    return std::tuple(false, group.is_for_light_jobs(), first_year, group.gpu, -group.gpus_per_node, year_of(group));
  };
  std::ranges::stable_sort(groups, {}, place);
  design.cluster.nodes = std::move(groups);
  for (auto* changes : {&design.retire, &design.fill})
    std::ranges::sort(*changes, {}, [](const EstateChange& change) { return std::tie(change.year, change.nodes); });
}

std::string name_of(const Candidate& design, const std::vector<StorageSpec>& common) {
  return design_name(design, common);
}

std::string identity_of(const Candidate& design) {
  std::string text = design.name;
  for (const StorageSpec& storage : design.cluster.storage)
    text += fmt::format("|{} {} {}", storage.tier, storage.tb, storage.buy_year.value_or(1));
  return design.burst ? fmt::format("{}|{}", text, design.burst->after_wait_hours) : text;
}

}  // namespace rackcast::roadmap
