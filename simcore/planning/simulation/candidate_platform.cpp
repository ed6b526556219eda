// The networks and the storage of a cluster, in the form that an engine simulates.
#include <algorithm>

#include "simcore/planning/simulation/candidate_simulation.hpp"
#include "simcore/planning/simulation/storage_load.hpp"

namespace rackcast {
namespace {

/// Returns the storage bandwidth that one GPU needs at full speed. Writes count as the reads that they displace.
BytesPerSecond storage_draw(const JobClass& job_class, double slowdown, const Cluster& cluster) {
  BytesPerSecond reads(job_class.read_mbs * 1e6 / slowdown);
  if (const Storage* cache = cluster.cache(); cache != nullptr) {
    // After its first pass, a job reads the cached part of its dataset from local drives, up to their bandwidth.
    const double tb_per_node = cluster.capacity_tb(*cache->tier) / cluster.nodes();
    const double held = std::min(1.0, tb_per_node / std::max(job_class.dataset_tb, 1e-9));
    reads -= std::min(reads * held * (1 - 1 / job_class.dataset_passes), cache->throughput / cluster.gpus());
  }
  const StorageTier& tier = *cluster.working_storage().tier;
  const BytesPerSecond writes(job_class.checkpoint_gb * kGigabyte.value() / job_class.checkpoint_interval().value());
  return reads + writes * (tier.read_gbs.value() / tier.write_gbs.value());
}

}  // namespace

SharedStorage shared_storage_of(const Trial& trial, const NodeLayout& layout) {
  if (layout.gpu_pools().empty()) return {};
  const SpeedModel model(trial.catalog, *trial.demand.classes);
  SharedStorage storage{trial.cluster.working_storage().throughput};
  for (const std::span<const NodeType> pool : layout.gpu_pools()) {
    for (const JobClass& job_class : trial.demand.classes->records) {
      const double slowdown = model.slowdown(job_class, *pool.front().group->gpu);
      storage.streams.push_back(storage_draw(job_class, slowdown, trial.cluster) / kStorageWeightPerGpu);
    }
  }
  return storage;
}

Platform platform_of(const Trial& trial) {
  const NodeLayout layout(trial.cluster);
  const std::vector<NicLevel> levels = nic_levels(layout);
  Platform platform{.storage = shared_storage_of(trial, layout)};
  for (NodeGroup group : trial.cluster.groups) {
    const auto level = std::ranges::find(levels, platform.networks.size(), &NicLevel::network);
    if (level != levels.end()) group.spec.count = level->with_faster;
    platform.networks.push_back(network_of(trial.cluster, group, trial.catalog));
  }
  for (const NicLevel& level : levels) {
    const Tier& tier = platform.networks[level.network].nodes;
    platform.uplinks.insert(platform.uplinks.end(), static_cast<std::size_t>(groups_of(level.nodes, tier.block)),
                            tier.uplink_rate);
  }
  return platform;
}

}  // namespace rackcast
