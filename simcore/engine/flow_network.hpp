#pragma once

#include <string>
#include <vector>

#include "simcore/performance/network.hpp"

namespace simgrid::s4u {
class Host;
class NetZone;
}  // namespace simgrid::s4u

namespace rackcast {

/// One tier of a network, built as SimGrid hosts and links.
class FlowTier {
 public:
  /// `name` must be unique in the engine. Throws std::invalid_argument for values on which SimGrid would abort.
  FlowTier(const Tier& tier, simgrid::s4u::NetZone& root, const std::string& name);

  /// Simulates one step of a ring collective as flows, and returns its duration. This advances the engine's clock.
  [[nodiscard]] Seconds ring_step(const RingStep& step) const;

 private:
  [[nodiscard]] std::vector<simgrid::s4u::Host*> lay_ring(const RingStep& step) const;

  std::size_t block_;
  std::vector<simgrid::s4u::Host*> hosts_;
};

}  // namespace rackcast
