#include "simcore/planning/plan/estate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

/// One way in which a candidate changes nodes of the estate.
struct ChangeKind {
  const char* key;
  std::optional<int> NodeGroupSpec::* year;
};

constexpr ChangeKind kRetirement{"retire", &NodeGroupSpec::retire_year};
constexpr ChangeKind kFilling{"fill", &NodeGroupSpec::fill_year};

bool is_named_by(const NodeGroupSpec& group, const EstateChange& change) {
  return group.name == change.nodes || (group.has_gpus() && group.gpu == change.nodes);
}

void check_change(const std::vector<NodeGroupSpec>& groups, const EstateChange& change, const ChangeKind& kind,
                  const std::string& key) {
  std::set<std::string> names;
  int matching = 0;
  for (const NodeGroupSpec& group : groups) {
    if (group.name) names.insert(*group.name);
    if (group.has_gpus()) names.insert(group.gpu);
    if (!is_named_by(group, change)) continue;
    matching += group.count;
    if (&kind == &kFilling && group.gpu_slots.value_or(0) <= group.gpus_per_node)
      throw InputError(key + ".nodes", "these nodes have no empty slot. Set their gpu_slots in the existing estate.");
  }
  if (matching == 0)
    throw InputError(key + ".nodes", unknown("existing node group", change.nodes, {names.begin(), names.end()}));
  if (change.count > matching)
    throw InputError(key + ".count",
                     fmt::format("the existing estate has only {} of these nodes. Lower the count.", matching));
}

/// Applies a change to the nodes for which it would otherwise come later or never, and splits a group of which only a
/// part changes.
void apply_change(std::vector<NodeGroupSpec>& groups, const EstateChange& change, const ChangeKind& kind) {
  int left = change.count.value_or(INT32_MAX);
  std::vector<NodeGroupSpec> after;
  for (NodeGroupSpec& group : groups) {
    const bool is_open = (group.*kind.year).value_or(INT32_MAX) > change.year;
    const int changed = is_open && is_named_by(group, change) ? std::min(left, group.count) : 0;
    left -= changed;
    if (changed < group.count) after.emplace_back(group).count -= changed;
    if (changed == 0) continue;
    group.count = changed;
    if (&kind == &kRetirement && !std::exchange(group.retired_early, true)) group.due_retire_year = group.retire_year;
    group.*kind.year = change.year;
    after.push_back(std::move(group));
  }
  groups = std::move(after);
}

void apply_changes(std::vector<NodeGroupSpec>& groups, std::vector<EstateChange> changes, const ChangeKind& kind) {
  for (std::size_t index = 0; index < changes.size(); ++index)
    check_change(groups, changes[index], kind, fmt::format("{}[{}]", kind.key, index));
  // Earlier years go first, so that a count means further nodes whatever the order of the list.
  std::ranges::stable_sort(changes, {}, &EstateChange::year);
  for (const EstateChange& change : changes) apply_change(groups, change, kind);
}

}  // namespace

Candidate with_estate(const Plan& plan, Candidate candidate) {
  if (!plan.existing) return candidate;
  ClusterSpec estate = plan.existing->cluster;
  apply_changes(estate.nodes, std::exchange(candidate.retire, {}), kRetirement);
  apply_changes(estate.nodes, std::exchange(candidate.fill, {}), kFilling);

  ClusterSpec& cluster = candidate.cluster;
  const std::string estate_fabric = estate.fabric.value_or(kDefaultFabric);
  const bool joins_fabric = cluster.fabric.value_or(estate_fabric) == estate_fabric;
  for (NodeGroupSpec& group : cluster.nodes) {
    if (!group.nics && group.has_gpus())
      group.nics = cluster.nics_per_node || !joins_fabric ? cluster.nics_per_node : estate.nics_per_node;
  }
  cluster.nics_per_node.reset();
  for (NodeGroupSpec& group : estate.nodes) {
    group.owned = true;
    if (!group.fabric && !joins_fabric) group.fabric = estate_fabric;
    if (!group.nics && group.has_gpus()) group.nics = estate.nics_per_node;
    cluster.nodes.push_back(std::move(group));
  }
  for (StorageSpec& storage : estate.storage) cluster.storage.emplace_back(std::move(storage)).owned = true;
  cluster.held = estate.held;
  cluster.held.oversubscription = estate.oversubscription.value_or(1);
  const auto inherit = [](auto& own, const auto& estates) { own = own ? own : estates; };
  inherit(cluster.fabric, estate.fabric);
  inherit(cluster.storage_fabric, estate.storage_fabric);
  cluster.held.changes_storage_fabric = cluster.storage_fabric != estate.storage_fabric;
  cluster.held.storage_fabric = estate.storage_fabric;
  inherit(cluster.management_nodes, estate.management_nodes);
  inherit(cluster.login_nodes, estate.login_nodes);
  inherit(candidate.burst, plan.existing->burst);
  inherit(candidate.gpu_sharing, plan.existing->gpu_sharing);
  return candidate;
}

const std::string* stated_gpu(const std::map<std::string, std::string>& gpus, const std::string& name) {
  auto found = gpus.find(name);
  if (found == gpus.end())
    found = std::ranges::find(gpus, lowercase(name), [](const auto& entry) { return lowercase(entry.first); });
  return found != gpus.end() && !name.empty() ? &found->second : nullptr;
}

Cluster estate_as_recorded(const Plan& plan, const Catalog& catalog) {
  return plan.existing ? resolve_cluster(undated(with_estate(plan, baseline_candidate()).cluster), catalog) : Cluster{};
}

void correct_recorded_gpu(Plan& plan, std::size_t group, const std::string& gpu) {
  // The GPU-hours of generated jobs refer to a GPU that the user chose, and not to one of the site's.
  if (!plan.existing || plan.workload.generate || gpu.empty()) return;
  const std::vector<NodeGroupSpec>& groups = plan.existing->cluster.nodes;
  const NodeGroupSpec& nodes = groups.at(group);
  const bool is_only_one = std::ranges::count(groups, nodes.gpu, &NodeGroupSpec::gpu) == 1;
  RecordedOn& recorded = plan.workload.recorded_on;
  if (is_only_one && recorded.gpu == nodes.gpu) recorded.gpu = gpu;
  for (auto& [type, model] : recorded.by_type) {
    if (model == nodes.gpu && (is_only_one || nodes.name == type)) model = gpu;
  }
  for (auto& [partition, model] : recorded.by_partition) {
    if (model == nodes.gpu && (is_only_one || std::ranges::count(nodes.partitions, partition) > 0)) model = gpu;
  }
}

std::optional<double> budget_through(const Plan& plan, int year) {
  if (plan.budgets.empty()) return year == 1 ? plan.budget : std::nullopt;
  double amount = 0;
  for (const YearBudget& budget : plan.budgets) amount += budget.year <= year ? budget.amount : 0;
  return amount;
}

}  // namespace rackcast
