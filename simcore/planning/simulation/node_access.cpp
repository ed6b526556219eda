#include "simcore/planning/simulation/node_access.hpp"

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/simulation/recorded_hardware.hpp"

namespace rackcast {
namespace {

/// Sites name their GPU types freely ("a100", "tesla_v100s", "h100_80"), but around the model's first word.
bool is_gpu_of_type(const std::string& gpu, const std::string& lowercase_type) {
  const std::string model = lowercase(split_once(gpu, '-').first);
  const std::size_t at = lowercase_type.find(model);
  const std::size_t end = at + model.size();
  return at != std::string::npos && (end == lowercase_type.size() || !is_digit(lowercase_type[end]));
}

/// The GPU models to which `Partition::gpus` and `keep_gpu_types` limit a kind of job.
class ModelRule {
 public:
  ModelRule(const Trial& trial, const JobKind& kind) : trial_(trial) {
    const Labels& labels = trial.demand.trace->labels;
    const auto& partitions = trial.scheduler.config.partitions;
    const auto partition = std::ranges::find(partitions, labels.original(kind.partition), &Partition::name);
    if (partition != partitions.end()) of_partition_ = partition->gpus;
    if (!trial.scheduler.keep_gpu_types) return;
    const auto keep_if_in_service = [&](const std::string& type) {
      const auto has_type = [&](const NodeGroup& group) { return is_gpu_of_type(group.gpu->id, type); };
      if (type_.empty() && std::ranges::any_of(trial.cluster.groups, has_type)) type_ = type;
    };
    const std::string& type = labels[kind.gpu_type];
    keep_if_in_service(lowercase(type));
    // A name such as "big" gives no model, but the plan may state it.
    const auto& recorded = trial.demand.recorded_hardware;
    if (const std::string* gpu = recorded && !type.empty() ? stated_gpu(recorded->stated().by_type, type) : nullptr)
      keep_if_in_service(lowercase(*gpu));
  }

  [[nodiscard]] bool partition_names_gpus() const { return !of_partition_.empty(); }
  [[nodiscard]] bool allows(const std::string& gpu) const {
    return (of_partition_.empty() || std::ranges::count(of_partition_, gpu) > 0) &&
           (type_.empty() || is_gpu_of_type(gpu, type_));
  }
  /// Returns whether some of the fleet's nodes with such GPUs have retired, or have not yet arrived.
  [[nodiscard]] bool has_nodes_out_of_service() const {
    int missing = 0;
    for (const NodeGroupSpec& group : trial_.candidate.cluster.nodes)
      missing += group.has_gpus() && allows(group.gpu) ? group.count : 0;
    for (const NodeGroup& group : trial_.cluster.groups) missing -= allows(group.gpu->id) ? group.spec.count : 0;
    return missing > 0;
  }

 private:
  const Trial& trial_;
  std::span<const std::string> of_partition_;
  std::string type_;
};

}  // namespace

std::vector<bool> labels_among(const std::vector<std::string>& names, const Labels& labels) {
  std::vector<bool> is_named(labels.size());
  for (Label label = 0; label < is_named.size(); ++label)
    is_named[label] = std::ranges::count(names, labels[label]) > 0;
  return is_named;
}

const std::vector<Access>& AccessRules::of(const JobKind& kind) {
  const auto [entry, added] = known_.try_emplace({kind.partition, kind.gpu_type, kind.gpus > 0});
  if (added) entry->second = work_out(kind);
  return entry->second;
}

std::vector<Access> AccessRules::work_out(const JobKind& kind) const {
  const std::string& partition = trial_.demand.trace->labels.original(kind.partition);
  const ModelRule models(trial_, kind);
  const auto could_use = [&](const NodeType& type) { return type.has_gpus() || kind.gpus == 0; };
  const auto is_allowed = [&](const NodeType& type) {
    return could_use(type) && (!type.has_gpus() || models.allows(type.group->gpu->id));
  };
  const auto is_listed = [&](const NodeType& type) {
    return is_allowed(type) && !partition.empty() && std::ranges::count(type.group->spec.partitions, partition) > 0;
  };
  const bool uses_gpu_nodes =
      kind.gpus > 0 || models.partition_names_gpus() ||
      std::ranges::any_of(layout_.types(), [&](const NodeType& type) { return type.has_gpus() && is_listed(type); });
  const auto is_open = [&](const NodeType& type) {
    return is_allowed(type) && type.group->spec.partitions.empty() && (uses_gpu_nodes || !type.has_gpus());
  };

  std::vector<Access> choices;
  const auto add = [&](const auto& is_permitted, const auto& is_required) {
    Access access;
    for (const NodeType& type : layout_.types()) {
      access.permitted.push_back(is_permitted(type));
      access.required.push_back(is_required(type));
    }
    if (std::ranges::count(access.required, true) > 0) choices.push_back(std::move(access));
  };
  add([&](const NodeType& type) { return is_listed(type) || is_open(type); }, is_listed);
  if (kind.gpus == 0) {
    const auto is_cpu_only = [](const NodeType& type) { return !type.has_gpus(); };
    add([&](const NodeType& type) { return is_cpu_only(type) || is_open(type); }, is_cpu_only);
  }
  add(is_allowed, is_allowed);
  if (models.has_nodes_out_of_service()) add(could_use, could_use);
  return choices;
}

}  // namespace rackcast
