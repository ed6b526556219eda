#pragma once

#include <array>
#include <string>
#include <vector>

#include "simcore/performance/network.hpp"

namespace simgrid::s4u {
class Host;
class NetZone;
}  // namespace simgrid::s4u

namespace rackcast {

/// One tier of a network, built as SimGrid hosts and links. A step ends with its slowest flow, and the slowest flows
/// are those between the two blocks that most of them cross. So at most two blocks are built, whatever the tier's size.
class FlowTier {
 public:
  /// `name` must be unique in the engine. Throws std::invalid_argument for values on which SimGrid would abort.
  FlowTier(const Tier& tier, simgrid::s4u::NetZone& root, const std::string& name);

  /// Returns whether these hosts and links can also time the collectives of `tier`.
  [[nodiscard]] bool can_stand_for(const Tier& tier) const;
  /// Returns a tier that uses the same hosts and links. `can_stand_for(tier)` must hold.
  [[nodiscard]] FlowTier standing_for(const Tier& tier) const;

  /// Simulates one step of a ring collective as flows, and returns its duration. This advances the engine's clock.
  [[nodiscard]] Seconds ring_step(const RingStep& step) const;

 private:
  [[nodiscard]] std::vector<simgrid::s4u::Host*> lay_ring(const RingStep& step) const;

  Tier tier_;
  std::array<std::vector<simgrid::s4u::Host*>, 2> blocks_;
};

}  // namespace rackcast
