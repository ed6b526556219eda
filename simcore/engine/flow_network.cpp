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

}  // namespace

FlowTier::FlowTier(const Tier& tier, sg::NetZone& root, const std::string& name)
    : block_(static_cast<std::size_t>(tier.block)) {
  if (std::min(tier.rate, tier.uplink_rate) <= BytesPerSecond{} || std::min(tier.members, tier.block) < 1)
    throw std::invalid_argument("a network needs nodes, GPUs and bandwidth");
  for (int first = 0; first < tier.members; first += tier.block) {
    const std::string block_name = name + "-block" + std::to_string(first);
    sg::NetZone* block = sg::create_star_zone(block_name)->set_parent(&root);
    for (int member = first; member < std::min(tier.members, first + tier.block); ++member)
      hosts_.push_back(attach_host(*block, name + '-' + std::to_string(member), tier.rate, tier.latency));
    auto* gateway = block->create_router(block_name + "-switch");
    block->seal();
    root.add_route(block->get_netpoint(), nullptr, gateway, nullptr,
                   duplex_link(root, block_name, tier.uplink_rate, tier.uplink_latency / 2));
  }
}

/// The ring goes to and fro between the first two blocks as often as it is to cross. It then runs on through the
/// further blocks in order, and ends with what it still needs of the first.
std::vector<sg::Host*> FlowTier::lay_ring(const RingStep& step) const {
  const auto members = static_cast<std::size_t>(step.members);
  const auto crossing = static_cast<std::size_t>(step.crossing);
  if (members > hosts_.size() || 2 * crossing > members || crossing > block_ ||
      (crossing == 0 ? members > block_ : block_ + crossing > hosts_.size())) {
    throw std::invalid_argument("a collective does not fit its network");
  }
  std::vector<sg::Host*> ring;
  for (std::size_t turn = 0; turn < crossing; ++turn) ring.insert(ring.end(), {hosts_[turn], hosts_[block_ + turn]});
  for (std::size_t host = block_ + crossing; crossing > 0 && host < hosts_.size() && ring.size() < members; ++host)
    ring.push_back(hosts_[host]);
  for (std::size_t host = crossing; ring.size() < members; ++host) ring.push_back(hosts_[host]);
  return ring;
}

Seconds FlowTier::ring_step(const RingStep& step) const {
  const std::vector<sg::Host*> ring = lay_ring(step);
  const auto chunk = static_cast<std::uint64_t>(std::max(1.0, std::ceil(step.chunk.value())));
  const double began = sg::Engine::get_clock();
  std::vector<sg::CommPtr> flows;
  flows.reserve(ring.size());
  for (std::size_t i = 0; i < ring.size(); ++i)
    flows.push_back(sg::Comm::sendto_async(ring[i], ring[(i + 1) % ring.size()], chunk));
  sg::Engine::get_instance()->run();
  return Seconds((sg::Engine::get_clock() - began) / kSlowMotion);
}

}  // namespace rackcast
