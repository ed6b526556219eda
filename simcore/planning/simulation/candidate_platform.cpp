// The networks and the storage of a cluster, in the form that an engine simulates.
#include <algorithm>

#include "simcore/planning/simulation/candidate_simulation.hpp"
#include "simcore/planning/simulation/storage_load.hpp"

namespace rackcast {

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
  for (const NodeType& type : layout.types()) {
    if (!type.has_gpus()) continue;
    platform.nodes.insert(platform.nodes.end(), static_cast<std::size_t>(type.count),
                          {platform.networks[type.network].nodes.rate, storage_port_of(trial.cluster, *type.group)});
  }
  return platform;
}

}  // namespace rackcast
