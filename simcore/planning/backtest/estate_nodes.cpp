#include "simcore/planning/backtest/estate_nodes.hpp"

#include <algorithm>

#include "hardware_db/catalog/gpu_match.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/backtest/replay_codes.hpp"
#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/plan/prices.hpp"

namespace rackcast {
namespace {

/// Keeps the chosen groups that pass a test, unless none does. Returns whether any did.
template <typename Test>
bool narrow_groups(const std::vector<NodeGroup>& groups, std::vector<bool>& chosen, Test passes) {
  std::vector<bool> kept(groups.size());
  for (std::size_t index = 0; index < groups.size(); ++index) kept[index] = chosen[index] && passes(groups[index].spec);
  if (std::ranges::count(kept, true) == 0) return false;
  chosen = std::move(kept);
  return true;
}

}  // namespace

EstateNodes::EstateNodes(const Plan& plan, const Catalog& base)
    : catalog_(catalog_of(plan, base)), by_type_(plan.workload.recorded_on.by_type) {
  Cluster estate = estate_as_recorded(plan, *catalog_);
  nodes_ = static_cast<std::size_t>(estate.nodes()) + static_cast<std::size_t>(estate.cpu_nodes());
  groups_ = std::move(estate.groups);
  groups_.insert(groups_.end(), estate.cpu_groups.begin(), estate.cpu_groups.end());
}

std::vector<Resources> EstateNodes::resources() const {
  std::vector<Resources> nodes;
  for (const NodeGroup& group : groups_) {
    nodes.insert(nodes.end(), static_cast<std::size_t>(group.spec.count),
                 Resources::of(group.spec.gpus_per_node, group.cpus, group.memory / kMebibyte));
  }
  return nodes;
}

EstateNodes::Choice EstateNodes::nodes_for(const Job& job, const Labels& labels, const SchedulerConfig& config) const {
  std::vector<Finding> findings;
  std::vector<bool> chosen(groups_.size(), true);
  const std::string partition(split_once(labels.original(job.partition), ',').first);
  const auto serves = [&](const NodeGroupSpec& group) {
    return (group.partitions.empty() || std::ranges::count(group.partitions, partition) > 0) &&
           (group.has_gpus() || size_of(job, true) == 0);
  };
  if (!partition.empty() && !narrow_groups(groups_, chosen, serves))
    findings.push_back(
        {code::replay::kUnknownPartition, Severity::kWarning, "existing", {{"partition", labels[job.partition]}}});
  const auto has_one_of = [](const std::vector<std::string>& ids) {
    return [&ids](const NodeGroupSpec& group) { return std::ranges::count(ids, group.gpu) > 0; };
  };
  const auto rules = std::ranges::find(config.partitions, partition, &Partition::name);
  if (rules != config.partitions.end() && job.gpus > 0) narrow_groups(groups_, chosen, has_one_of(rules->gpus));
  NodeSet in_partition = nodes_in(chosen);

  if (job.gpus == 0) {
    narrow_groups(groups_, chosen, [](const NodeGroupSpec& group) { return !group.has_gpus(); });
  } else if (const std::string& type = labels[job.gpu_type]; !type.empty()) {
    const std::vector<std::string> ids = gpus_of_type(type, chosen);
    if (!narrow_groups(groups_, chosen, has_one_of(ids)))
      findings.push_back({code::replay::kUnknownGpuType, Severity::kWarning, "existing", {{"gpu_type", type}}});
  }
  return {std::move(in_partition), nodes_in(chosen), std::move(findings)};
}

std::vector<std::string> EstateNodes::gpus_of_type(const std::string& type, const std::vector<bool>& groups) const {
  if (const std::string* id = stated_gpu(by_type_, type)) return {*id};
  std::vector<std::string> present;
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    if (groups[index]) present.push_back(groups_[index].spec.gpu);
  }
  const GpuMatch match = match_gpu_type(type, *catalog_, present);
  std::vector<std::string> ids(match.alternatives.size());
  std::ranges::transform(match.alternatives, ids.begin(), &Gpu::id);
  if (match.gpu != nullptr) ids.push_back(match.gpu->id);
  return ids;
}

NodeSet EstateNodes::nodes_in(const std::vector<bool>& groups) const {
  NodeSet nodes(nodes_);
  std::size_t node = 0;
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    for (int count = 0; count < groups_[index].spec.count; ++count) nodes.put(node++, groups[index]);
  }
  return nodes;
}

}  // namespace rackcast
