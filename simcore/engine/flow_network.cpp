#include "simcore/engine/flow_network.hpp"

#include <algorithm>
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

/// Returns the most flows that can leave a block.
int most_crossing(const Tier& tier) { return std::clamp(tier.members - tier.block, 0, tier.block); }

/// Returns how many hosts the first two blocks need: two for a ring within a block, and one for each crossing flow.
std::array<int, 2> hosts_needed(const Tier& tier) {
  return {std::max(std::min({2, tier.members, tier.block}), most_crossing(tier)), most_crossing(tier)};
}

bool is_buildable(const Tier& tier) {
  return std::min(tier.rate, tier.uplink_rate) > BytesPerSecond{} && std::min(tier.members, tier.block) >= 1;
}

}  // namespace

FlowTier::FlowTier(const Tier& tier, sg::NetZone& root, const std::string& name) : tier_(tier) {
  if (!is_buildable(tier)) throw std::invalid_argument("a network needs nodes, GPUs and bandwidth");
  const std::array<int, 2> hosts = hosts_needed(tier);
  for (std::size_t block = 0; block < hosts.size() && hosts[block] > 0; ++block) {
    const std::string block_name = name + "-block" + std::to_string(block);
    sg::NetZone& star = zones::add_star(root, block_name);
    for (int member = 0; member < hosts[block]; ++member) {
      blocks_[block].push_back(&zones::add_host(star, block_name + '-' + std::to_string(member), 1.0));
      zones::connect_host(star, *blocks_[block].back(), spoke_of(tier.rate, tier.latency));
    }
    zones::connect_star(root, star, spoke_of(tier.uplink_rate, tier.uplink_latency));
  }
}

bool FlowTier::can_stand_for(const Tier& tier) const {
  if (!is_buildable(tier) || tier.rate != tier_.rate || tier.latency != tier_.latency) return false;
  const auto [first, second] = hosts_needed(tier);
  const bool has_same_uplinks = tier.uplink_rate == tier_.uplink_rate && tier.uplink_latency == tier_.uplink_latency;
  return first <= std::ssize(blocks_[0]) && second <= std::ssize(blocks_[1]) && (second == 0 || has_same_uplinks);
}

FlowTier FlowTier::standing_for(const Tier& tier) const {
  FlowTier other = *this;
  other.tier_ = tier;
  return other;
}

/// Returns the hosts of a ring in order. It alternates between the two blocks until it has crossed as often as the step
/// says. Within a block, no two flows share a link, so two hosts stand for any number.
std::vector<sg::Host*> FlowTier::lay_ring(const RingStep& step) const {
  if (step.members < 0 || step.members > tier_.members || step.crossing < 0 || 2 * step.crossing > step.members ||
      step.crossing > most_crossing(tier_) || (step.crossing == 0 && step.members > tier_.block)) {
    throw std::invalid_argument("a collective does not fit its network");
  }
  if (step.crossing == 0) return {blocks_[0].begin(), blocks_[0].begin() + std::min(2, step.members)};
  std::vector<sg::Host*> ring;
  for (std::size_t turn = 0; turn < static_cast<std::size_t>(step.crossing); ++turn)
    ring.insert(ring.end(), {blocks_[0][turn], blocks_[1][turn]});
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
