#include "simcore/planning/simulation/recorded_hardware.hpp"

#include <algorithm>
#include <tuple>

#include "hardware_db/catalog/gpu_match.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/estate.hpp"
#include "workloads/readers/slurm/slurm_values.hpp"

namespace rackcast {
namespace {

bool lists_partition(const NodeGroup& group, const std::string& partition) {
  return std::ranges::count(group.spec.partitions, partition) > 0;
}

bool admits_partition(const NodeGroup& group, const std::string& partition) {
  return group.spec.partitions.empty() || lists_partition(group, partition);
}

}  // namespace

RecordedHardware::RecordedHardware(const Trace& trace, RecordedOn on, Cluster estate, const Catalog& catalog)
    : on_(std::move(on)), estate_(std::move(estate)), catalog_(catalog) {
  for (const Job& job : trace.jobs) {
    if (size_of(job, true) == 0) continue;
    Origin& origin = origins_[{job.recorded_gpu_type(), job.partition}];
    ++origin.jobs;
    origin.gpu_time += size_of(job, true) * job.runtime;
  }
  for (auto& [labels, origin] : origins_) {
    origin.type = trace.labels[labels.first];
    origin.partition = split_once(trace.labels.original(labels.second), ',').first;
    identify(origin);
  }
  separate_types();
  choose_reference();
  for (auto& [labels, origin] : origins_) {
    if (origin.gpu != nullptr) continue;
    const std::vector<std::string> in_partition = estate_gpus(origin.partition);
    const bool may_be_reference =
        on_.gpu || in_partition.empty() || std::ranges::count(in_partition, reference_->id) > 0;
    origin.gpu = may_be_reference ? reference_ : &catalog_.gpus.at(in_partition.front());
  }
}

void RecordedHardware::identify(Origin& origin) const {
  const auto take = [&](const std::string& id, Basis basis) {
    origin.gpu = &catalog_.gpus.at(id);
    origin.basis = basis;
  };
  if (const std::string* id = stated_gpu(on_.by_type, origin.type)) return take(*id, Basis::kStatedType);
  if (!origin.type.empty()) match_type(origin);
  if (origin.gpu != nullptr) return;
  if (const std::string* id = stated_gpu(on_.by_partition, origin.partition)) return take(*id, Basis::kStatedPartition);
  const std::vector<std::string> in_partition = estate_gpus(origin.partition);
  if (is_named_in_estate(origin.partition) && in_partition.size() == 1) take(in_partition[0], Basis::kEstatePartition);
}

void RecordedHardware::match_type(Origin& origin) const {
  // What the plan says of this type or partition settles the variant before what it says of the whole site.
  std::vector<std::string> stated;
  for (const auto& [type, id] : on_.by_type) {
    if (contains(lowercase(origin.type), lowercase(type))) stated.push_back(id);
  }
  if (const std::string* id = stated_gpu(on_.by_partition, origin.partition)) stated = {*id};
  std::vector<std::string> on_site = estate_gpus();
  if (on_.gpu) on_site.insert(on_site.begin(), *on_.gpu);
  GpuMatch match;
  for (const auto& preferred :
       {stated, is_named_in_estate(origin.partition) ? estate_gpus(origin.partition) : stated, on_site}) {
    match = match_gpu_type(origin.type, catalog_, preferred);
    if (match.gpu != nullptr && std::ranges::count(preferred, match.gpu->id) > 0) break;
  }
  if (match.gpu == nullptr) return;
  origin.gpu = match.gpu;
  origin.basis = Basis::kMatchedType;
  origin.alternatives = std::move(match.alternatives);
}

/// A site gives each variant one name, so "a100" beside "a100_80gb" is not the variant with 80 GB.
void RecordedHardware::separate_types() {
  std::map<const Gpu*, std::string> type_of;
  for (const auto& [labels, origin] : origins_) {
    const bool is_by_type = origin.basis == Basis::kStatedType || origin.basis == Basis::kMatchedType;
    if (is_by_type && origin.alternatives.empty() && gpu_share_of(origin.type) == 1)
      type_of.emplace(origin.gpu, origin.type);
  }
  for (auto& [labels, origin] : origins_) {
    if (origin.alternatives.empty() || gpu_share_of(origin.type) < 1) continue;
    std::vector<const Gpu*> open = origin.alternatives;
    open.insert(open.begin(), origin.gpu);
    const std::string& type = origin.type;
    std::erase_if(open, [&](const Gpu* gpu) { return type_of.contains(gpu) && type_of.at(gpu) != type; });
    if (open.empty()) continue;
    origin.gpu = open.front();
    origin.alternatives.assign(open.begin() + 1, open.end());
  }
}

void RecordedHardware::choose_reference() {
  std::map<std::string, Seconds> time_on;
  for (const auto& [labels, origin] : origins_) {
    if (origin.gpu != nullptr) time_on[origin.gpu->id] += origin.gpu_time;
  }
  std::string id = kDefaultRecordedGpu;
  if (!time_on.empty()) id = std::ranges::max_element(time_on, {}, [](const auto& used) { return used.second; })->first;
  if (!estate_.groups.empty()) id = estate_gpus().front();
  reference_ = &catalog_.gpus.at(on_.gpu.value_or(id));
}

bool RecordedHardware::is_named_in_estate(const std::string& partition) const {
  return std::ranges::any_of(estate_.groups, [&](const NodeGroup& group) { return lists_partition(group, partition); });
}

std::vector<std::string> RecordedHardware::estate_gpus(const std::string& partition) const {
  const bool is_limited = is_named_in_estate(partition);
  std::vector<std::string> ids;
  std::map<std::string, int> counts;
  for (const NodeGroup& group : estate_.groups) {
    if (is_limited && !admits_partition(group, partition)) continue;
    if (!counts.contains(group.spec.gpu)) ids.push_back(group.spec.gpu);
    counts[group.spec.gpu] += group.gpus();
  }
  std::ranges::stable_sort(ids, std::greater<>(), [&](const std::string& id) { return counts.at(id); });
  return ids;
}

RecordedNode RecordedHardware::node_of(const Job& job) const {
  const auto found = origins_.find({job.recorded_gpu_type(), job.partition});
  if (size_of(job, true) == 0 || found == origins_.end()) return reference_node();
  const Origin& origin = found->second;
  return node_with(*origin.gpu, origin.partition, job.nodes ? size_of(job, true) / std::max(1, *job.nodes) : 1);
}

RecordedNode RecordedHardware::node_with(const Gpu& gpu, const std::string& partition, double gpus_per_node) const {
  const auto likelihood = [&](const NodeGroup& group) {
    return std::tuple(group.spec.gpu == gpu.id, group.spec.gpus_per_node >= gpus_per_node,
                      admits_partition(group, partition), group.gpus());
  };
  const auto group = std::ranges::max_element(estate_.groups, {}, likelihood);
  RecordedNode node{&gpu, 8, &catalog_.fabrics.at(kDefaultFabric)};
  if (group != estate_.groups.end() && group->spec.gpu == gpu.id) {
    // The group's own GPU carries its power cap.
    node = {group->spec.power_cap_w ? group->gpu.get() : &gpu, group->spec.gpus_per_node,
            estate_.fabrics[group->fabric].fabric, group->nics, true};
    if (&gpu != reference_) return node;
  }
  const RecordedNode unstated = node;
  node.gpus = on_.gpus_per_node.value_or(node.gpus);
  if (on_.fabric) node.fabric = &catalog_.fabrics.at(*on_.fabric);
  if (on_.nics_per_node) {
    node.nics = *on_.nics_per_node;
  } else if (!node.is_in_estate || node != unstated) {
    // The default NICs are those of an identical candidate, so that such a candidate keeps the recorded run times.
    node.nics = usual_nics(gpu, node.gpus, *node.fabric, catalog_);
  }
  return node;
}

Network RecordedHardware::network_of(const RecordedNode& node) const {
  return open_network(*node.gpu, node.gpus, {node.fabric, static_cast<double>(node.nics)}, 1, catalog_.constants);
}

}  // namespace rackcast
