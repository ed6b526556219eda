#include "simcore/engine/flow_network.hpp"

#include <cmath>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <stdexcept>

namespace rackcast {
namespace {

namespace sg = simgrid::s4u;

/// SimGrid does not resolve less than a microsecond, which is as long as a whole step may be. So networks run this many
/// times slower than life, and their times are scaled back.
constexpr double kSlowMotion = 1e6;

std::vector<sg::LinkInRoute> duplex_link(sg::NetZone& zone, const std::string& name, BytesPerSecond rate,
                                         Seconds latency) {
  const sg::Link* link = zone.create_split_duplex_link(name, rate.value() / kSlowMotion)
                             ->set_latency(latency.value() * kSlowMotion)
                             ->seal();
  return {{link, sg::LinkInRoute::Direction::UP}};
}

/// A message crosses two such links, so each has half the latency.
sg::Host* attach_host(sg::NetZone& zone, const std::string& name, BytesPerSecond rate, Seconds latency) {
  sg::Host* host = zone.create_host(name, 1.0)->seal();
  zone.add_route(host->get_netpoint(), nullptr, nullptr, nullptr, duplex_link(zone, name, rate, latency / 2));
  return host;
}

/// Every member sends one chunk to the next.
Seconds ring_step(const std::vector<sg::Host*>& ring, Bytes buffer) {
  const auto chunk = static_cast<std::uint64_t>(std::ceil(buffer.value() / static_cast<double>(ring.size())));
  const double began = sg::Engine::get_clock();
  std::vector<sg::CommPtr> flows;
  flows.reserve(ring.size());
  for (std::size_t i = 0; i < ring.size(); ++i)
    flows.push_back(sg::Comm::sendto_async(ring[i], ring[(i + 1) % ring.size()], chunk));
  sg::Engine::get_instance()->run();
  return Seconds((sg::Engine::get_clock() - began) / kSlowMotion);
}

}  // namespace

FlowNetwork::FlowNetwork(const Network& network, sg::NetZone& root, const std::string& name) : network_(network) {
  if (std::min({network.node_rate, network.uplink_rate, network.gpu_rate}) <= BytesPerSecond{} ||
      std::min({network.nodes, network.nodes_per_leaf, network.gpus_per_node}) < 1) {
    throw std::invalid_argument("a network needs nodes, GPUs and bandwidth");
  }
  for (int first = 0; first < network.nodes; first += network.nodes_per_leaf) {
    const std::string leaf_name = name + "-leaf" + std::to_string(first);
    sg::NetZone* leaf = sg::create_star_zone(leaf_name)->set_parent(&root);
    for (int node = first; node < std::min(network.nodes, first + network.nodes_per_leaf); ++node) {
      nodes_.push_back(attach_host(*leaf, name + "-node" + std::to_string(node), network.node_rate, network.latency));
    }
    auto* gateway = leaf->create_router(leaf_name + "-switch");
    leaf->seal();
    root.add_route(leaf->get_netpoint(), nullptr, gateway, nullptr,
                   duplex_link(root, leaf_name, network.uplink_rate, {}));
  }
  sg::NetZone* board = sg::create_star_zone(name + "-board")->set_parent(&root);
  for (int gpu = 0; gpu < network.gpus_per_node; ++gpu) {
    gpus_.push_back(attach_host(*board, name + "-gpu" + std::to_string(gpu), network.gpu_rate, network.gpu_latency));
  }
  board->seal();
}

Seconds FlowNetwork::all_reduce(const AllReduce& collective) const {
  if (collective.nodes > network_.nodes || collective.gpus_per_node > network_.gpus_per_node) {
    throw std::invalid_argument("a collective is larger than its network");
  }
  Seconds total;
  if (collective.gpus_per_node > 1) {
    total += 2 * (collective.gpus_per_node - 1) *
             ring_step({gpus_.begin(), gpus_.begin() + collective.gpus_per_node}, collective.buffer);
  }
  if (collective.nodes > 1) {
    // A job takes as few leaves as hold it. Its ring is taken to alternate between them, the worst case for the
    // uplinks.
    const int leaves = groups_of(collective.nodes, network_.nodes_per_leaf);
    std::vector<sg::Host*> ring;
    for (int slot = 0; std::ssize(ring) < collective.nodes; ++slot) {
      const int node = slot % leaves * network_.nodes_per_leaf + slot / leaves;
      if (node < network_.nodes) ring.push_back(nodes_[static_cast<std::size_t>(node)]);
    }
    total += 2 * (collective.nodes - 1) * ring_step(ring, collective.buffer);
  }
  return total;
}

}  // namespace rackcast
