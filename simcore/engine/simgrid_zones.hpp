// Builds SimGrid platforms with the same calls in versions 3.32 and 4, whose interfaces for that differ.
#pragma once

#include <string>

namespace simgrid::s4u {
class Engine;
class Host;
class NetZone;
}  // namespace simgrid::s4u

namespace rackcast::zones {

/// The link between a host or a zone and the centre of the star that holds it. Each direction has the full bandwidth.
struct Spoke {
  double bytes_per_second = 0;
  double latency_s = 0;
};

/// Configures the engine's models, and returns an empty star zone to build the platform in.
[[nodiscard]] simgrid::s4u::NetZone& open_platform(simgrid::s4u::Engine& engine);

/// Finishes the platform, after which activities can run. `root` is the zone that `open_platform` returned.
void seal_platform(simgrid::s4u::Engine& engine, simgrid::s4u::NetZone& root);

[[nodiscard]] simgrid::s4u::NetZone& add_star(simgrid::s4u::NetZone& parent, const std::string& name);
[[nodiscard]] simgrid::s4u::Host& add_host(simgrid::s4u::NetZone& star, const std::string& name, double speed);

void connect_host(simgrid::s4u::NetZone& star, simgrid::s4u::Host& host, Spoke spoke);

/// Gives `child` a switch, seals it, and connects that switch to the centre of `parent`.
void connect_star(simgrid::s4u::NetZone& parent, simgrid::s4u::NetZone& child, Spoke spoke);

}  // namespace rackcast::zones
