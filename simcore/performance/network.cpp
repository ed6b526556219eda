#include "simcore/performance/network.hpp"

#include <algorithm>
#include <cmath>

namespace rackcast {

Network open_network(const Gpu& gpu, int gpus_per_node, const Fabric& fabric, int nics, int nodes, const Rules& rules) {
  constexpr Seconds kGpuLatency{1e-6};
  // Sixteen lanes carry 15.75 GB/s in the third generation, and twice as much in each later one.
  const double pcie_gbs = 15.75 * std::exp2(gpu.pcie_gen.value() - 3);
  double node_gbs = std::min(nics * std::min(fabric.payload_gbs.value(), pcie_gbs), gpus_per_node * pcie_gbs);
  if (fabric.node_limit_gbs) node_gbs = std::min(node_gbs, fabric.node_limit_gbs->value());
  const double gpu_gbs =
      gpu.is_card ? pcie_gbs * rules.pcie_share.value() : gpu.link_gbs.value() * rules.module_link_share.value();
  return {.nodes = nodes,
          .nodes_per_leaf = nodes,
          .node_rate = node_gbs * kGigabytePerSecond,
          .uplink_rate = nodes * node_gbs * kGigabytePerSecond,
          .latency = Seconds(fabric.latency_us.value() * 1e-6),
          .gpus_per_node = gpus_per_node,
          .gpu_rate = gpu_gbs * kGigabytePerSecond,
          .gpu_latency = kGpuLatency};
}

Network network_of(const Cluster& cluster, const NodeGroup& group, const Rules& rules) {
  Network network =
      open_network(*group.gpu, group.spec.gpus_per_node, *cluster.fabric, group.nics, group.spec.count, rules);
  if (cluster.fabric_size.spines == 0) return network;
  network.nodes_per_leaf = std::max(1, cluster.fabric_size.ports_down_per_leaf / group.nics);
  const double down_gbs = network.nodes_per_leaf * group.nics * cluster.fabric->nic_gbps.value() / 8;
  network.uplink_rate =
      std::min(network.nodes_per_leaf * network.node_rate, down_gbs / cluster.oversubscription * kGigabytePerSecond);
  return network;
}

}  // namespace rackcast
