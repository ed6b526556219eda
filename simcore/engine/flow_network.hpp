#pragma once

#include <string>
#include <vector>

#include "simcore/performance/network.hpp"

namespace simgrid::s4u {
class Host;
class NetZone;
}  // namespace simgrid::s4u

namespace rackcast {

/// One network built in SimGrid: nodes under leaves under one spine, and the GPUs of one node around their own switch.
class FlowNetwork {
 public:
  /// `name` must be unique in the engine. Throws std::invalid_argument for values on which SimGrid would abort.
  FlowNetwork(const Network& network, simgrid::s4u::NetZone& root, const std::string& name);

  /// Runs one step of each ring as flows, since all its steps are alike. Moves the engine's clock on.
  [[nodiscard]] Seconds all_reduce(const AllReduce& collective) const;

 private:
  Network network_;
  std::vector<simgrid::s4u::Host*> nodes_;
  std::vector<simgrid::s4u::Host*> gpus_;
};

}  // namespace rackcast
