#include "simcore/engine/flow_network.hpp"

#include <cmath>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <stdexcept>

#include "simcore/engine/simgrid_zones.hpp"

namespace rackcast {
namespace {

namespace sg = simgrid::s4u;

/// SimGrid does not resolve less than a microsecond, which is as long as a whole step may be. So networks run this many
/// times slower than real time, and their times are scaled back.
constexpr double kSlowMotion = 1e6;

/// A message crosses two spokes, so each gets half of the latency.
zones::Spoke spoke_of(BytesPerSecond rate, Seconds latency) {
  return {rate.value() / kSlowMotion, (latency / 2).value() * kSlowMotion};
}

}  // namespace

FlowTier::FlowTier(const Tier& tier, sg::NetZone& root, const std::string& name)
    : block_(static_cast<std::size_t>(tier.block)) {
  if (std::min(tier.rate, tier.uplink_rate) <= BytesPerSecond{} || std::min(tier.members, tier.block) < 1)
    throw std::invalid_argument("a network needs nodes, GPUs and bandwidth");
  for (int first = 0; first < tier.members; first += tier.block) {
    sg::NetZone& block = zones::add_star(root, name + "-block" + std::to_string(first));
    for (int member = first; member < std::min(tier.members, first + tier.block); ++member) {
      hosts_.push_back(&zones::add_host(block, name + '-' + std::to_string(member), 1.0));
      zones::connect_host(block, *hosts_.back(), spoke_of(tier.rate, tier.latency));
    }
    zones::connect_star(root, block, spoke_of(tier.uplink_rate, tier.uplink_latency));
  }
}

/// Returns the hosts of a ring in order. The ring alternates between the first two blocks until it has crossed as
/// often as the step says. It then continues through the other blocks, and takes any remaining hosts from the first.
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
