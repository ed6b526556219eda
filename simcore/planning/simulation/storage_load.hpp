#pragma once

#include "simcore/planning/simulation/candidate_simulation.hpp"
#include "simcore/planning/simulation/node_layout.hpp"

namespace rackcast {

/// The weight in its storage stream of one GPU at full speed. It is fine enough for slices, and coarse enough that
/// loads recur.
inline constexpr int kStorageWeightPerGpu = 8;

/// Returns the working storage, with one stream for each pool of GPU nodes and job class, in that order. Its
/// throughput is what the nodes that can run GPU jobs can draw, so other nodes add no drives or links to it. Writes
/// count as the reads that they displace.
[[nodiscard]] SharedStorage shared_storage_of(const Trial& trial, const NodeLayout& layout);
/// Returns the same with the bytes that the streams move, which is what the links to the storage carry.
[[nodiscard]] SharedStorage storage_traffic_of(const Trial& trial, const NodeLayout& layout);

/// Returns the most that shared storage can deliver to one node of a GPU group, which is one link for each of its
/// hosts.
[[nodiscard]] BytesPerSecond storage_port_of(const Cluster& cluster, const NodeGroup& group);

/// Returns the bandwidth that a job needs to run at full speed.
[[nodiscard]] inline BytesPerSecond storage_demand(const Request& way, const SharedStorage& storage) {
  return way.storage.weight > 0 ? way.storage.weight * storage.streams[way.storage.stream] : BytesPerSecond{};
}

}  // namespace rackcast
