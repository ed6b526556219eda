#include "simcore/planning/plan/estate_import.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/slurm/node_gpus.hpp"
#include "simcore/scheduling/slurm/site_files.hpp"

namespace rackcast {
namespace {

constexpr int kCommonServerGpus = 8;
constexpr double kMemorySpread = 0.03;  // equal nodes report a little more or less memory, depending on their firmware

/// A node of the estate. A Slurm node that no server of the catalogue matches is divided into several.
struct EstateNode {
  std::string host;
  NodeGpus gpus;
  std::optional<int> cpus;
  std::optional<double> memory_gb;
  std::vector<std::string> partitions;
};

/// Collects remarks, so that each appears once with all the hosts that it is about.
class HostNotes {
 public:
  void add(const std::string& remark, const std::string& host) {
    const auto [entry, is_new] = hosts_.try_emplace(remark);
    if (is_new) order_.push_back(remark);
    entry->second.push_back(host);
  }

  /// Adds a remark on a GPU model that was guessed. These come first, because every run time depends on them.
  void add_guess(const std::string& remark, const std::string& host) {
    const auto [entry, is_new] = hosts_.try_emplace(remark);
    if (is_new) order_.insert(order_.begin() + guesses_++, remark);
    entry->second.push_back(host);
  }

  void write_to(std::vector<std::string>& notes) const {
    for (const std::string& remark : order_)
      notes.push_back(fmt::format("{}: {}.", printable(slurm::compress_host_list(hosts_.at(remark))), remark));
  }

 private:
  std::map<std::string, std::vector<std::string>> hosts_;
  std::vector<std::string> order_;
  std::ptrdiff_t guesses_ = 0;
};

template <typename Key>
std::optional<Key> most_common(const std::map<Key, int>& counts) {
  if (counts.empty()) return std::nullopt;
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

void remark_on_details(const slurm::NodeDetails& details, const std::string& host, HostNotes& notes) {
  if (details.counts_threads) notes.add("the cores are hardware threads, as Slurm and its accounting count them", host);
  if (!details.states_cpus) notes.add("Slurm gives no number of cores, so check it", host);
  if (!details.states_memory) notes.add("Slurm gives no memory size, so the catalogue's is used", host);
  if (details.shares_gpus) notes.add("shards and MPS are shares of the listed GPUs, and add none", host);
}

/// Lists the nodes that the site owns and runs jobs on, with an entry for each GPU model in a node.
std::vector<EstateNode> owned_nodes(const slurm::Inventory& inventory, GpuIdentifier& identifier, HostNotes& notes) {
  const SlurmSite& site = inventory.site;
  std::vector<std::vector<std::string>> partitions(site.nodes.size());
  for (const auto& [name, partition] : site.partitions) {
    for (const std::size_t node : partition.nodes) partitions[node].push_back(name);
  }
  for (const std::string& host : inventory.future_nodes) notes.add("left out, because the state is FUTURE", host);
  std::vector<EstateNode> nodes;
  for (std::size_t index = 0; index < site.nodes.size(); ++index) {
    const SlurmNode& node = site.nodes[index];
    const slurm::NodeDetails& details = inventory.details[index];
    if (details.is_cloud) {
      notes.add("left out, because the state is CLOUD. If the site owns this hardware, add it as a node group",
                node.name);
      continue;
    }
    std::vector<NodeGpus> models = identifier.identify(node, details.features, partitions[index]);
    const bool is_unused = partitions[index].empty() && !site.partitions.empty();
    if (is_unused && models.empty()) {
      notes.add("left out, because a node with no GPU and no partition is usually a login or service node", node.name);
      continue;
    }
    if (is_unused) notes.add("no partition has these GPUs today, so they are open to all jobs", node.name);
    if (models.size() > 1) notes.add("each GPU model counts as a node, with its share of cores and memory", node.name);
    remark_on_details(details, node.name, notes);
    double gpus = 0;
    for (const NodeGpus& model : models) gpus += model.count;
    if (models.empty()) models.emplace_back();
    for (const NodeGpus& model : models) {
      const double share = gpus > 0 ? model.count / gpus : 1;
      EstateNode& added = nodes.emplace_back(EstateNode{node.name, model, {}, {}, partitions[index]});
      if (details.states_cpus || gpus == 0) added.cpus = static_cast<int>(std::clamp(node.cpus * share, 1.0, 1e4));
      if (details.states_memory) added.memory_gb = std::clamp(std::ceil(node.memory_mib * share / 1024), 1.0, 1e6);
    }
  }
  return nodes;
}

/// Gives the GPUs that nothing identifies a stand-in, and remarks on how each model was chosen.
void settle_models(std::vector<EstateNode>& nodes, const std::optional<std::string>& default_gpu, HostNotes& notes) {
  std::map<std::string, int> gpus_by_model;
  for (const EstateNode& node : nodes) {
    if (!node.gpus.gpu.empty()) gpus_by_model[node.gpus.gpu] += std::min(node.gpus.count, 1000);
  }
  const std::string stand_in = default_gpu.value_or(most_common(gpus_by_model).value_or(kDefaultRecordedGpu));
  for (EstateNode& node : nodes) {
    NodeGpus& gpus = node.gpus;
    if (gpus.count > 0 && gpus.gpu.empty()) {
      gpus.gpu = stand_in;
      gpus.remark += fmt::format(", so {} stands in. If that is wrong, name the GPU", stand_in);
    }
    if (!gpus.remark.empty()) notes.add_guess(gpus.remark, node.host);
    if (gpus.has_slices)
      notes.add(fmt::format("with the MIG slices added up, there are {} whole GPUs per node", gpus.count), node.host);
  }
}

/// Divides each node that has more GPUs than any server of the catalogue holds.
std::vector<EstateNode> fitted_to_servers(const std::vector<EstateNode>& nodes, const std::filesystem::path& file,
                                          const Catalog& catalog, HostNotes& notes) {
  std::vector<EstateNode> fitted;
  for (const EstateNode& node : nodes) {
    const int gpus = node.gpus.count;
    const bool fits = gpus <= kCommonServerGpus || std::ranges::any_of(catalog.servers.records, [&](const Server& s) {
                        return s.gpu == node.gpus.gpu && s.gpu_count.count() >= gpus;
                      });
    const int parts = fits ? 1 : groups_of(gpus, kCommonServerGpus);
    if (parts > kCommonServerGpus) {
      throw InputError(file.string(), fmt::format("{} has {} GPUs, which no server holds. Check its Gres.",
                                                  in_quotes(node.host), gpus));
    }
    if (!fits)
      notes.add(fmt::format("no server of the catalogue holds {} GPUs, so each counts as {} nodes", gpus, parts),
                node.host);
    for (int part = 0; part < parts; ++part) {
      EstateNode& added = fitted.emplace_back(node);
      added.gpus.count = (gpus + part) / parts;
      if (const auto cpus = node.cpus) added.cpus = std::max(1, *cpus / parts);
      if (const auto gb = node.memory_gb) added.memory_gb = std::ceil(*gb / parts);
    }
  }
  return fitted;
}

/// How much nodes must have in common to form a group. Each level asks for less than the one before.
enum class Likeness : std::uint8_t { kEqual, kSameHardware, kSameGpus };

/// A node group while it is formed.
struct FormingGroup {
  const EstateNode* first = nullptr;
  NodeGroupSpec spec;
  std::set<std::string> partitions;

  [[nodiscard]] bool takes(const EstateNode& node, Likeness likeness) const {
    if (spec.count == limit::kNodesInGroup || node.gpus.gpu != spec.gpu || node.gpus.count != first->gpus.count)
      return false;
    const double memory = first->memory_gb.value_or(0);
    const bool same_hardware = node.cpus == first->cpus && node.gpus.label == first->gpus.label &&
                               std::abs(node.memory_gb.value_or(0) - memory) <= kMemorySpread * memory;
    return likeness == Likeness::kSameGpus ||
           (same_hardware && (likeness == Likeness::kSameHardware || node.partitions == first->partitions));
  }
};

/// Groups the nodes. Returns no groups if there would be more than a plan allows.
std::vector<FormingGroup> form_groups(const std::vector<EstateNode>& nodes, Likeness likeness) {
  std::vector<FormingGroup> groups;
  for (const EstateNode& node : nodes) {
    auto group = std::ranges::find_if(groups, [&](const FormingGroup& other) { return other.takes(node, likeness); });
    if (group == groups.end()) {
      if (groups.size() == limit::kNodeGroups) return {};
      group = groups.insert(group, {&node, {.gpu = node.gpus.gpu, .count = 0}});
      if (node.gpus.count > 0) group->spec.gpus_per_node = node.gpus.count;
    }
    ++group->spec.count;
    // The largest size counts, so that every recorded job still fits.
    group->spec.cpus = std::max(group->spec.cpus, node.cpus);
    group->spec.memory_gb = std::max(group->spec.memory_gb, node.memory_gb);
    group->partitions.insert(node.partitions.begin(), node.partitions.end());
  }
  return groups;
}

/// Names a group after its GPU type or its hosts. Later groups of that name get their first host added.
std::string group_name(const EstateNode& first, const std::vector<NodeGroupSpec>& earlier) {
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::any_of(earlier, [&](const NodeGroupSpec& other) { return other.name == name; });
  };
  const std::string host_stem = first.host.substr(0, first.host.find_last_not_of("0123456789-_") + 1);
  std::string stem = printable(first.gpus.label.empty() ? host_stem : first.gpus.label);
  if (!stem.empty() && !is_taken(stem)) return stem;
  const std::string longer = (first.gpus.label.empty() ? "" : stem + '-') + printable(first.host);
  std::string name = longer;
  for (int copy = 2; is_taken(name); ++copy) name = fmt::format("{}-{}", longer, copy);
  return name;
}

void add_groups(const std::vector<EstateNode>& nodes, const slurm::Inventory& inventory, ImportedEstate& imported) {
  std::vector<FormingGroup> groups = form_groups(nodes, Likeness::kEqual);
  for (const auto& [likeness, ignored] :
       {std::pair{Likeness::kSameHardware, "partitions"}, {Likeness::kSameGpus, "partitions, cores or memory"}}) {
    if (!groups.empty()) break;
    groups = form_groups(nodes, likeness);
    if (groups.empty()) continue;
    imported.notes.push_back(fmt::format(
        "A plan holds at most {} node groups, so nodes that differ in {} share a group.", limit::kNodeGroups, ignored));
  }
  if (groups.empty())
    throw InputError(inventory.nodes_from.string(), "there are over 100 kinds of GPU node. Leave out the rarest.");
  std::ranges::stable_partition(groups, [](const FormingGroup& group) { return group.spec.has_gpus(); });
  for (FormingGroup& group : groups) {
    group.spec.name = group_name(*group.first, imported.estate.cluster.nodes);
    if (group.partitions.size() < inventory.site.partitions.size())
      group.spec.partitions.assign(group.partitions.begin(), group.partitions.end());
    imported.estate.cluster.nodes.push_back(group.spec);
  }
}

/// Describes the hardware that the jobs ran on: the most common GPU and node size, and the GPU of each type and
/// partition that has only one.
RecordedOn recorded_hardware(const std::vector<EstateNode>& nodes) {
  std::map<std::string, int> gpus_by_model;
  std::map<int, int> gpus_by_size;
  std::map<std::string, std::set<std::string>> by_type, by_partition;
  for (const auto& [host, gpus, cpus, memory_gb, partitions] : nodes) {
    if (gpus.count == 0) continue;
    gpus_by_model[gpus.gpu] += gpus.count;
    gpus_by_size[gpus.count] += gpus.count;
    for (const std::string& type : gpus.types) by_type[type].insert(gpus.gpu);
    for (const std::string& partition : partitions) by_partition[partition].insert(gpus.gpu);
  }
  RecordedOn recorded{most_common(gpus_by_model), most_common(gpus_by_size)};
  for (const auto& [type, models] : by_type) {
    if (models.size() == 1 && !type.empty()) recorded.by_type[type] = *models.begin();
  }
  for (const auto& [partition, models] : by_partition) {
    if (models.size() == 1 && gpus_by_model.size() > 1) recorded.by_partition[partition] = *models.begin();
  }
  return recorded;
}

}  // namespace

ImportedEstate import_estate(const std::filesystem::path& folder_or_file, const Catalog& catalog,
                             const std::map<std::string, std::string>& gpu_by_type,
                             const std::optional<std::string>& default_gpu) {
  GpuIdentifier identifier(catalog, gpu_by_type, default_gpu);
  slurm::Inventory inventory = slurm::read_inventory(folder_or_file);
  slurm::apply_gres_types(slurm::site_folder(folder_or_file) / slurm::kGresConfFile, inventory.site.nodes);
  HostNotes notes;
  std::vector<EstateNode> nodes = owned_nodes(inventory, identifier, notes);
  if (nodes.empty()) {
    throw InputError(inventory.nodes_from.string(),
                     "every node is in the cloud, or has neither a GPU nor a partition, so there is no existing "
                     "estate. Plan without one, or describe its node groups yourself.");
  }
  settle_models(nodes, default_gpu ? std::optional(catalog.gpus.at(*default_gpu).id) : std::nullopt, notes);
  nodes = fitted_to_servers(nodes, inventory.nodes_from, catalog, notes);

  ImportedEstate imported{.estate{printable(inventory.cluster)}, .recorded_on = recorded_hardware(nodes)};
  notes.write_to(imported.notes);
  add_groups(nodes, inventory, imported);
  if (std::ranges::any_of(nodes, [](const EstateNode& node) { return node.gpus.has_slices; }))
    imported.estate.gpu_sharing.emplace();
  for (const std::string& name : identifier.unused_names())
    imported.notes.push_back(fmt::format("No GPU node has a type, feature or partition named {}.", in_quotes(name)));
  imported.notes.insert(imported.notes.end(), inventory.undefined_nodes.begin(), inventory.undefined_nodes.end());
  imported.notes.push_back(open_facts_note(imported.estate).value_or(""));
  return imported;
}

std::optional<std::string> open_facts_note(const Candidate& estate) {
  const ClusterSpec& cluster = estate.cluster;
  const auto all_have = [&](auto member) {
    return std::ranges::all_of(cluster.nodes, [&](const NodeGroupSpec& group) { return (group.*member).has_value(); });
  };
  std::vector<std::string> open;
  if (!cluster.fabric && !all_have(&NodeGroupSpec::fabric))
    open.push_back(fmt::format("the fabric (taken to be {})", kDefaultFabric));
  if (cluster.storage.empty()) open.emplace_back("the storage (local NVMe only)");
  if (!all_have(&NodeGroupSpec::age_years)) open.emplace_back("the age of the nodes (out of warranty)");
  if (!cluster.held.it_kw && !all_have(&NodeGroupSpec::power_w))
    open.emplace_back("the power in use (the catalogue's nameplate ratings)");
  if (!cluster.held.racks) open.emplace_back("the racks (none spare)");
  if (open.empty()) return std::nullopt;
  return fmt::format("Correct what Slurm cannot know: {}.", listed(open, "and"));
}

}  // namespace rackcast
