#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hardware_db/cluster/cluster.hpp"
#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// Nodes that a simulation cannot tell apart. They may come from several node groups, with other owners and dates.
struct NodeType {
  const NodeGroup* group = nullptr;  ///< one of those groups
  int count = 0;
  std::size_t first = 0;            ///< the index of its first node in the layout, and so in `Problem::nodes`
  std::uint32_t pool = 0;           ///< counts the pools of the layout from 0
  std::uint32_t network = 0;        ///< an index into `Cluster::groups`, shared by a pool's types with as many NICs
  std::vector<std::size_t> listed;  ///< each GPU node's index when nodes are counted in the order of `Cluster::groups`

  [[nodiscard]] bool has_gpus() const { return group->gpu != nullptr; }
};

/// A cluster's nodes, sorted into the pools that one job can span. The nodes of a pool have the same GPU model, power
/// cap, GPUs per node and compute fabric. The order depends on the hardware alone, so it makes no difference how a plan
/// divides its nodes into groups or lists them. It points into the cluster.
class NodeLayout {
 public:
  explicit NodeLayout(const Cluster& cluster);
  NodeLayout(const NodeLayout&) = delete;
  NodeLayout& operator=(const NodeLayout&) = delete;

  /// Lists the types pool by pool. Within a pool, those with the most NICs come first, and then the smallest.
  [[nodiscard]] const std::vector<NodeType>& types() const { return types_; }
  /// Lists the pools from the least GPU memory to the most, followed by those of CPU-only nodes.
  [[nodiscard]] const std::vector<std::span<const NodeType>>& pools() const { return pools_; }
  [[nodiscard]] std::span<const std::span<const NodeType>> gpu_pools() const { return {pools_.data(), gpu_pools_}; }
  [[nodiscard]] std::size_t index_of(const NodeType& type) const {
    return static_cast<std::size_t>(&type - types_.data());
  }
  [[nodiscard]] std::size_t nodes() const { return nodes_; }

 private:
  std::vector<NodeType> types_;
  std::vector<std::span<const NodeType>> pools_;
  std::size_t gpu_pools_ = 0;
  std::size_t nodes_ = 0;
};

/// Returns the GPUs of each GPU node, in the order of the cluster's groups.
[[nodiscard]] std::vector<int> all_gpus_free(const Cluster& cluster);

/// Returns the resources that the nodes of one type offer to jobs.
[[nodiscard]] Resources room_of(const NodeType& type, const Problem& problem);

/// The GPU nodes of a pool that have the same number of NICs.
struct NicLevel {
  std::uint32_t network = 0;
  int nodes = 0;
  int with_faster = 0;  ///< `nodes`, plus the nodes of the pool that have more NICs
};

/// Lists the levels in the order of the layout's nodes.
[[nodiscard]] std::vector<NicLevel> nic_levels(const NodeLayout& layout);

}  // namespace rackcast
