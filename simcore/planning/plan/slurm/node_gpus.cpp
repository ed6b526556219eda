#include "simcore/planning/plan/slurm/node_gpus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/catalog/gpu_match.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/readers/slurm/slurm_values.hpp"

namespace rackcast {
namespace {

/// Returns the memory of a MIG profile in GB, such as 20 for "a100_3g.20gb", or nothing for a whole GPU.
std::optional<double> slice_memory_gb(std::string_view type) {
  const std::size_t at = type.find("g.");
  if (at == std::string_view::npos || at == 0 || !is_digit(type[at - 1])) return std::nullopt;
  const std::string_view memory = type.substr(at + 2);
  return to_number(memory.substr(0, memory.find_first_not_of("0123456789")));
}

/// Narrows a match to one variant of its model, if features such as "80gb" or "sxm4" tell them apart.
GpuMatch narrowed(const GpuMatch& match, std::string name, const std::vector<std::string>& features,
                  const std::vector<std::string>& preferred, const Catalog& catalog) {
  for (const std::string& feature : features) name += ' ' + feature;
  std::vector<const Gpu*> variants = match.alternatives;
  variants.push_back(match.gpu);
  const GpuMatch closer = match_gpu_type(name, catalog, preferred);
  return std::ranges::count(variants, closer.gpu) > 0 ? closer : match;
}

std::string match_remark(const char* source, const std::string& name, const GpuMatch& match) {
  std::vector<std::string> others;
  others.reserve(match.alternatives.size());
  for (const Gpu* other : match.alternatives) others.push_back(other->id);
  return fmt::format("the {} {} is taken to be {}{}", source, in_quotes(name), match.gpu->id,
                     others.empty() ? "" : ", but could also be " + listed(others, "or"));
}

/// The GPUs of one model in a node, while their types are added up.
struct GpuTally {
  NodeGpus gpus;
  double whole = 0;
  double sliced_compute = 0, sliced_gb = 0;
};

}  // namespace

GpuIdentifier::GpuIdentifier(const Catalog& catalog, const std::map<std::string, std::string>& gpu_by_type,
                             const std::optional<std::string>& default_gpu)
    : catalog_(catalog) {
  for (const auto& [name, gpu] : gpu_by_type) stated_[lowercase(name)] = catalog.gpus.at(gpu).id;
  if (default_gpu) preferred_.push_back(catalog.gpus.at(*default_gpu).id);
}

NodeGpus GpuIdentifier::identify_type(const std::string& type, const Words& features, const Words& partitions,
                                      const Words& preferred) {
  std::vector<std::pair<const char*, std::string>> names{{"GPU type", type}};
  for (const std::string& feature : features) names.emplace_back("feature", feature);
  for (const std::string& partition : partitions) names.emplace_back("partition name", partition);
  const bool is_slice = slice_memory_gb(type).has_value();
  const auto label_for = [&](const std::string& name) { return type.empty() || is_slice ? name : type; };
  for (const auto& [source, name] : names) {
    const auto stated = stated_.find(lowercase(name));
    if (stated == stated_.end()) continue;
    used_.insert(stated->first);
    return {.gpu = stated->second, .label = label_for(name)};
  }
  // A bare MIG profile fits several models, so a feature that names the model says more.
  if (is_slice && is_digit(type.front())) std::ranges::rotate(names, names.begin() + 1);
  // A partition may hold other GPUs than it is named after, so its name never overrules a type.
  if (!type.empty() && !is_slice) names.resize(1 + features.size());
  for (const auto& [source, name] : names) {
    const GpuMatch open = match_gpu_type(name, catalog_);
    const GpuMatch match = open.gpu == nullptr
                               ? match_gpu_type(name, catalog_, preferred)
                               : narrowed(open, fmt::format("{} {}", name, type), features, preferred, catalog_);
    if (match.gpu != nullptr)
      return {.gpu = match.gpu->id, .label = label_for(name), .remark = match_remark(source, name, match)};
  }
  return {.label = type,
          .remark = type.empty() ? "Slurm gives no GPU type"
                                 : fmt::format("the catalogue has no GPU for the type {}", in_quotes(type))};
}

const std::vector<NodeGpus>& GpuIdentifier::identify(const SlurmNode& node, const Words& features,
                                                     const Words& partitions) {
  const auto [entry, is_new] = known_.try_emplace({node.gpus, features, partitions});
  if (!is_new) return entry->second;
  // Whole GPUs come first, because the slices beside them are most likely of the same model.
  std::vector<std::pair<std::string, double>> types(node.gpus.begin(), node.gpus.end());
  std::ranges::stable_partition(types, [](const auto& type) { return !slice_memory_gb(type.first); });
  // The memory in a slice's name tells the variants of that model apart, as a feature does.
  Words hints = features;
  if (types.size() > 1 && slice_memory_gb(types.back().first)) hints.push_back(types.back().first);
  std::vector<GpuTally> tallies;
  Words preferred = preferred_;
  for (const auto& [type, count] : types) {
    if (count <= 0) continue;
    const std::optional<double> slice_gb = slice_memory_gb(type);
    const NodeGpus found = identify_type(type, slice_gb ? features : hints, partitions, preferred);
    if (!found.gpu.empty()) preferred.insert(preferred.begin(), found.gpu);
    auto tally = std::ranges::find_if(tallies, [&](const GpuTally& other) { return other.gpus.gpu == found.gpu; });
    if (tally == tallies.end() && slice_gb && found.gpu.empty()) tally = tallies.begin();
    if (tally == tallies.end()) tally = tallies.insert(tally, {found});
    tally->gpus.types.push_back(type);
    tally->gpus.has_slices |= slice_gb.has_value();
    (slice_gb ? tally->sliced_compute : tally->whole) += count * gpu_share_of(type);
    tally->sliced_gb += count * slice_gb.value_or(0);
  }
  for (auto& [gpus, whole, sliced_compute, sliced_gb] : tallies) {
    // Slices may leave compute or memory unused, so the larger need counts. Their names round the memory up a little.
    const double by_memory = gpus.gpu.empty() ? 0 : 0.97 * sliced_gb / catalog_.gpus.at(gpus.gpu).vram_gb.value();
    gpus.count = static_cast<int>(std::min(1e6, std::ceil(whole + std::max(sliced_compute, by_memory) - 1e-6)));
    if (gpus.count > 0) entry->second.push_back(std::move(gpus));
  }
  return entry->second;
}

std::vector<std::string> GpuIdentifier::unused_names() const {
  Words names;
  for (const auto& [name, gpu] : stated_) {
    if (!used_.contains(name)) names.push_back(name);
  }
  return names;
}

}  // namespace rackcast
