#include "simcore/planning/simulation/storage_load.hpp"

#include <algorithm>

#include "hardware_db/cluster/assembly.hpp"
#include "simcore/planning/simulation/placement.hpp"

namespace rackcast {
namespace {

/// Marks the types of node on which some GPU job could run if there were no services.
TypeMask usable_types(const Trial& trial, const NodeLayout& layout) {
  const std::vector<NodeType>& types = layout.types();
  TypeMask usable(types.size());
  auto left = std::ranges::count_if(types, &NodeType::has_gpus);
  if (left > 1) {
    PlacementFinder finder(trial, all_gpus_free(trial.cluster));
    for (auto kind = trial.demand.kinds.begin(); kind != trial.demand.kinds.end() && left > 0; ++kind) {
      if (kind->gpus == 0 || finder.find(*kind).empty()) continue;
      for (std::size_t type = 0; type < types.size(); ++type) {
        if (usable[type] || !finder.reached().has(types[type].first)) continue;
        usable[type] = true;
        --left;
      }
    }
  }
  // If no job can run, the choice makes no difference.
  if (std::ranges::count(usable, true) == 0) usable.front() = true;
  return usable;
}

/// The nodes that read and write the storage.
class StorageClients {
 public:
  StorageClients(const Trial& trial, const NodeLayout& layout) : cluster_(trial.cluster) {
    const TypeMask usable = usable_types(trial, layout);
    for (const NodeType& type : layout.types()) {
      if (!usable[layout.index_of(type)]) continue;
      const NodeGroup& group = *type.group;
      nodes_ += type.count;
      gpus_ += type.count * group.spec.gpus_per_node;
      links_ += type.count * storage_port_of(cluster_, group);
    }
  }

  /// Returns the part of a tier's throughput that is within their reach.
  [[nodiscard]] BytesPerSecond throughput(const Storage& storage) const {
    if (nodes_ == cluster_.nodes() + cluster_.cpu_nodes()) return storage.throughput;
    if (!assembly::is_local(storage)) return std::min(storage.throughput, links_);
    // Default scratch space goes with the GPUs, and drives that the plan lists are spread evenly over the GPU nodes.
    const double share = cluster_.has_default_storage ? static_cast<double>(gpus_) / cluster_.gpus()
                                                      : static_cast<double>(nodes_) / cluster_.nodes();
    const StorageTier& tier = *storage.tier;
    const double drives = std::max<double>(tier.units(share * cluster_.capacity_tb(tier)), nodes_);
    return std::min(storage.throughput, drives * tier.read_gbs.value() * kGigabytePerSecond);
  }

  /// Returns the storage bandwidth that one GPU needs at full speed. A written byte counts `write_cost` times.
  [[nodiscard]] BytesPerSecond draw(const JobClass& job_class, double slowdown, double write_cost) const {
    BytesPerSecond reads(job_class.read_mbs * 1e6 / slowdown);
    if (const Storage* cache = cluster_.cache(); cache != nullptr) {
      // After its first pass, a job reads the cached part of its dataset from local drives, up to their bandwidth.
      const double tb_per_node = cluster_.capacity_tb(*cache->tier) / cluster_.nodes();
      const double held = std::min(1.0, tb_per_node / std::max(job_class.dataset_tb, 1e-9));
      reads -= std::min(reads * held * (1 - 1 / job_class.dataset_passes), throughput(*cache) / gpus_);
    }
    const BytesPerSecond writes(job_class.checkpoint_gb * kGigabyte.value() / job_class.checkpoint_interval().value());
    return reads + writes * write_cost;
  }

 private:
  const Cluster& cluster_;
  int nodes_ = 0, gpus_ = 0;
  BytesPerSecond links_;
};

SharedStorage storage_with(double write_cost, const Trial& trial, const NodeLayout& layout) {
  const SpeedModel model(trial.catalog, *trial.demand.classes);
  const StorageClients clients(trial, layout);
  SharedStorage storage{clients.throughput(trial.cluster.working_storage())};
  for (const std::span<const NodeType> pool : layout.gpu_pools()) {
    for (const JobClass& job_class : trial.demand.classes->records) {
      const double slowdown = model.slowdown(job_class, *pool.front().group->gpu);
      storage.streams.push_back(clients.draw(job_class, slowdown, write_cost) / kStorageWeightPerGpu);
    }
  }
  return storage;
}

}  // namespace

BytesPerSecond storage_port_of(const Cluster& cluster, const NodeGroup& group) {
  const Fabric* link =
      cluster.storage_fabric != nullptr ? cluster.storage_fabric : compute_fabrics(cluster).at(group.fabric).fabric;
  const int hosts = assembly::hosts_in(group) / group.spec.count;
  return link != nullptr ? hosts * link->payload_gbs.value() * kGigabytePerSecond : BytesPerSecond{};
}

SharedStorage shared_storage_of(const Trial& trial, const NodeLayout& layout) {
  if (layout.gpu_pools().empty()) return {};
  const StorageTier& tier = *trial.cluster.working_storage().tier;
  return storage_with(tier.read_gbs.value() / tier.write_gbs.value(), trial, layout);
}

SharedStorage storage_traffic_of(const Trial& trial, const NodeLayout& layout) {
  return layout.gpu_pools().empty() ? SharedStorage{} : storage_with(1, trial, layout);
}

}  // namespace rackcast
