#include "simcore/documents/leaf_switches.hpp"

#include <algorithm>
#include <span>

#include "simcore/planning/simulation/node_layout.hpp"

namespace rackcast {
namespace {

std::vector<NodeRange> single_nodes(std::span<const NodeGroup> groups) {
  std::vector<NodeRange> nodes;
  for (const NodeGroup& group : groups) {
    for (int node = 0; node < group.spec.count; ++node) nodes.push_back({&group, node, 1});
  }
  return nodes;
}

/// Fills new leaf switches with the nodes, and joins the neighbours that belong to one group.
void fill_leaves(std::span<const NodeRange> nodes, const Network& network, std::vector<LeafSwitch>& leaves) {
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (index % static_cast<std::size_t>(network.nodes.block) == 0) leaves.push_back({network});
    std::vector<NodeRange>& ranges = leaves.back().nodes;
    if (!ranges.empty() && ranges.back().group == nodes[index].group) {
      ++ranges.back().count;
    } else {
      ranges.push_back(nodes[index]);
    }
  }
}

Network network_without_gpus(const Cluster& cluster, const NodeGroup& group, const Catalog& catalog) {
  const ComputeFabric fabric = compute_fabrics(cluster).at(group.fabric);
  const int nics = std::max(1, group.nics);
  const NodeLink link{fabric.fabric, static_cast<double>(nics)};
  const BytesPerSecond rate =
      node_rate(link, fabric.fabric->payload_gbs.value() * kGigabytePerSecond, nics, catalog.constants);
  const int nodes = group.spec.count;
  const Network open{.nodes{nodes, nodes, rate, nodes * rate, fabric.fabric->latency_us.value() * kMicrosecond}};
  return switched_network(open, link, fabric.size, fabric.oversubscription, catalog.rules);
}

}  // namespace

std::vector<LeafSwitch> leaf_switches_of(const Cluster& cluster, const Catalog& catalog) {
  const NodeLayout layout(cluster);
  const std::vector<NodeRange> listed = single_nodes(cluster.groups);
  std::vector<NodeRange> ordered;
  for (const NodeType& type : layout.types()) {
    for (const std::size_t node : type.listed) ordered.push_back(listed[node]);
  }
  std::vector<LeafSwitch> leaves;
  std::span<const NodeRange> rest = ordered;
  for (const NicLevel& level : nic_levels(layout)) {
    NodeGroup group = cluster.groups[level.network];
    group.spec.count = level.with_faster;
    const auto nodes = static_cast<std::size_t>(level.nodes);
    fill_leaves(rest.first(nodes), network_of(cluster, group, catalog), leaves);
    rest = rest.subspan(nodes);
  }
  for (const NodeGroup& group : cluster.cpu_groups)
    fill_leaves(single_nodes({&group, 1}), network_without_gpus(cluster, group, catalog), leaves);
  return leaves;
}

}  // namespace rackcast
