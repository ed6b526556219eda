#include "simcore/engine/simgrid_zones.hpp"

#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <vector>

// In 3.32 this header needs macros that those above define.
#include <simgrid/version.h>

namespace rackcast::zones {
namespace {

using simgrid::s4u::Engine;
using simgrid::s4u::Host;
using simgrid::s4u::LinkInRoute;
using simgrid::s4u::NetZone;

/// These settings make a flow take latency + size / bandwidth. The precisions keep activities from being lost after
/// the clock jumps by months.
void configure_models(const std::string& time_precision_key, const std::string& work_precision_key) {
  for (const char* setting : {"network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:1e30"})
    Engine::set_config(setting);
  Engine::set_config(time_precision_key + ":1e-6");
  Engine::set_config(work_precision_key + ":1e-9");
}

std::vector<LinkInRoute> route_over(simgrid::s4u::Link* link, Spoke spoke) {
  return {{link->set_latency(spoke.latency_s)->seal(), LinkInRoute::Direction::UP}};
}

}  // namespace

#if SIMGRID_VERSION_MAJOR >= 4

// The engine has a root zone of its own here. Asking for it creates the models, and it must be sealed last.
NetZone& open_platform(Engine& engine) {
  configure_models("precision/timing", "precision/work-amount");
  return add_star(*engine.get_netzone_root(), "root");
}

void seal_platform(Engine& engine, NetZone& root) {
  root.seal();
  engine.get_netzone_root()->seal();
}

NetZone& add_star(NetZone& parent, const std::string& name) { return *parent.add_netzone_star(name); }

Host& add_host(NetZone& star, const std::string& name, double speed) { return *star.add_host(name, speed)->seal(); }

void connect_host(NetZone& star, Host& host, Spoke spoke) {
  star.add_route(&host, nullptr,
                 route_over(star.add_split_duplex_link(host.get_name(), spoke.bytes_per_second), spoke));
}

void connect_star(NetZone& parent, NetZone& child, Spoke spoke) {
  child.set_gateway(child.add_router(child.get_name() + "-switch"));
  child.seal();
  parent.add_route(&child, nullptr,
                   route_over(parent.add_split_duplex_link(child.get_name(), spoke.bytes_per_second), spoke));
}

#else

NetZone& open_platform(Engine& /*engine*/) {
  configure_models("surf/precision", "maxmin/precision");
  return *simgrid::s4u::create_star_zone("root");
}

void seal_platform(Engine& /*engine*/, NetZone& root) { root.seal(); }

NetZone& add_star(NetZone& parent, const std::string& name) {
  return *simgrid::s4u::create_star_zone(name)->set_parent(&parent);
}

Host& add_host(NetZone& star, const std::string& name, double speed) { return *star.create_host(name, speed)->seal(); }

void connect_host(NetZone& star, Host& host, Spoke spoke) {
  star.add_route(host.get_netpoint(), nullptr, nullptr, nullptr,
                 route_over(star.create_split_duplex_link(host.get_name(), spoke.bytes_per_second), spoke));
}

void connect_star(NetZone& parent, NetZone& child, Spoke spoke) {
  auto* gateway = child.create_router(child.get_name() + "-switch");
  child.seal();
  parent.add_route(child.get_netpoint(), nullptr, gateway, nullptr,
                   route_over(parent.create_split_duplex_link(child.get_name(), spoke.bytes_per_second), spoke));
}

#endif

}  // namespace rackcast::zones
