#pragma once

#include "hardware_db/cluster/site.hpp"

namespace rackcast {

namespace code {
/// The cluster's nameplate power exceeds the room's limit. Arguments: needed_w, limit_w, and for a fleet year.
inline constexpr const char* kRoomPower = "room-power";
/// The cluster needs more racks than the room has. Arguments: needed_racks, limit_racks, and for a fleet year.
inline constexpr const char* kRackCount = "rack-count";
/// One piece of equipment draws more than a rack supplies. Arguments: equipment, needed_w, limit_w.
inline constexpr const char* kRackPower = "rack-power";
/// One piece of equipment weighs more than a rack may hold. Arguments: equipment, needed_kg, limit_kg.
inline constexpr const char* kRackWeight = "rack-weight";
/// One node is taller than a rack. Arguments: equipment (its GPU model), needed_units, limit_units.
inline constexpr const char* kRackHeight = "rack-height";
/// A server needs direct liquid cooling, which the site lacks. Arguments: server, needed_w.
inline constexpr const char* kLiquidCooling = "liquid-cooling";
}  // namespace code

/// A number of racks with identical contents.
struct Rack {
  int count = 1;
  std::map<std::string, int> contents;  ///< pieces per rack, by the name of the equipment
  double units = 0, kw = 0, kg = 0;     ///< per rack, with power at nameplate

  bool operator==(const Rack&) const = default;
};

/// Lists everything that goes into racks: the nodes, followed by the supporting equipment.
[[nodiscard]] std::vector<Equipment> equipment_of(const Cluster& cluster);

/// Packs the equipment into racks by first-fit decreasing, within each rack's height, power and weight. A piece that
/// exceeds a limit by itself gets a rack of its own.
[[nodiscard]] std::vector<Rack> pack_racks(const Cluster& cluster, const Site& site);
[[nodiscard]] int count_racks(const std::vector<Rack>& racks);

/// Returns a violation for each limit of the site that the cluster exceeds. Owned equipment counts towards the room's
/// limits, and is taken to fit its racks.
[[nodiscard]] std::vector<Finding> check_site_limits(const Cluster& cluster, const Site& site);
/// Returns the findings of `check_site_limits` as sentences.
[[nodiscard]] std::vector<std::string> broken_limits(const Cluster& cluster, const Site& site);

/// Estimates the embodied carbon of the equipment to be bought, in kg CO2e. GPUs count with their makers' figures, and
/// everything else by its weight.
[[nodiscard]] double embodied_kg(const Cluster& cluster, const Rules& rules);

}  // namespace rackcast
