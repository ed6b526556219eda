#include "simcore/performance/network.hpp"

#include <algorithm>
#include <cmath>

namespace rackcast {
namespace {

/// Sixteen lanes carry 15.75 GB/s in the third generation, and twice as much in each later one.
BytesPerSecond pcie_rate(const Gpu& gpu) { return 15.75 * std::exp2(gpu.pcie_gen.value() - 3) * kGigabytePerSecond; }

Tier board_of(const Gpu& gpu, int gpus, const Constants& constants) {
  const Seconds latency = constants.gpu_latency_us * kMicrosecond;
  if (gpu.is_card) {
    // A pair's two flows to other pairs share the host bridge.
    return {gpus, 2, pcie_rate(gpu) * constants.pcie_share, 2 * pcie_rate(gpu) * constants.host_bridge_share, latency};
  }
  const BytesPerSecond rate = gpu.link_gbs.value() * constants.link_share * kGigabytePerSecond;
  return {gpus, gpus, rate, gpus * rate, latency};
}

}  // namespace

int Tier::packed_crossing(int ring) const {
  const int on_a_block = groups_of(ring, groups_of(ring, block));
  return std::min({on_a_block, ring - on_a_block, std::max(0, members - block)});
}

Seconds FormulaFlows::ring_step(std::size_t /*network*/, const RingStep& step) {
  const Tier& tier = step.between_nodes ? network_.nodes : network_.gpus;
  if (step.crossing == 0) return tier.latency + step.chunk / tier.rate;
  return tier.latency + tier.uplink_latency + step.chunk / std::min(tier.rate, tier.uplink_rate / step.crossing);
}

Network open_network(const Gpu& gpu, int gpus_per_node, const NodeLink& link, int nodes, const Constants& constants) {
  const Fabric& fabric = *link.fabric;
  BytesPerSecond rate = std::min(link.nics * std::min(fabric.payload_gbs.value() * kGigabytePerSecond, pcie_rate(gpu)),
                                 gpus_per_node * pcie_rate(gpu));
  // Over TCP a byte first goes through the host and then through the wire.
  if (!fabric.rdma) rate = rate / (1 + rate / (constants.tcp_host_gbs * kGigabytePerSecond));
  return {.nodes{nodes, nodes, rate, nodes * rate, fabric.latency_us.value() * kMicrosecond},
          .gpus = board_of(gpu, gpus_per_node, constants),
          .rdma = fabric.rdma,
          .switch_speed = gpu.switch_reduces ? constants.switch_share / constants.link_share : 0,
          .tree_share = constants.tree_share,
          .launch = constants.launch_us * kMicrosecond};
}

Network switched_network(Network open, const NodeLink& link, const FabricSize& size, double oversubscription,
                         const Rules& rules) {
  if (size.spines == 0) return open;
  Tier& nodes = open.nodes;
  nodes.block = std::max(1, static_cast<int>(size.ports_down_per_leaf / link.nics));
  const BytesPerSecond down = nodes.block * link.nics * link.fabric->payload_gbs.value() * kGigabytePerSecond;
  nodes.uplink_rate = std::min(nodes.block * nodes.rate, down / oversubscription);
  nodes.uplink_latency = (size.cores > 0 ? 4 : 2) * rules.switch_latency_us.value() * kMicrosecond;
  return open;
}

Network network_of(const Cluster& cluster, const NodeGroup& group, const Catalog& catalog) {
  const NodeLink link{cluster.fabric, static_cast<double>(group.nics)};
  return switched_network(open_network(*group.gpu, group.spec.gpus_per_node, link, group.spec.count, catalog.constants),
                          link, cluster.fabric_size, cluster.oversubscription, catalog.rules);
}

Network rented_network(const CloudOffer& offer, int nodes, const Catalog& catalog) {
  const NodeLink link{&catalog.fabrics.at(offer.fabric), static_cast<double>(offer.nics_per_node)};
  return open_network(catalog.gpus.at(offer.gpu), offer.gpus_per_node, link, nodes, catalog.constants);
}

int usual_nics(const Gpu& gpu, int gpus_per_node, const Fabric& fabric, const Catalog& catalog) {
  if (!fabric.nic_per_gpu) return 1;
  if (gpus_per_node > 8) return gpus_per_node;
  return resolve_cluster({{{gpu.id, gpus_per_node, 2}}, fabric.id}, catalog).groups.front().nics;
}

}  // namespace rackcast
