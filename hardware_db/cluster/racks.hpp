#pragma once

#include "hardware_db/cluster/site.hpp"

namespace rackcast {

/// So many racks that hold the same.
struct Rack {
  int count = 1;
  std::map<std::string, int> contents;
  double units = 0, kw = 0, kg = 0;  ///< at nameplate

  bool operator==(const Rack&) const = default;
};

/// The nodes and then all else, named as in a rack's contents.
[[nodiscard]] std::vector<Equipment> equipment_of(const Cluster& cluster);

/// Each thing goes into the first rack with the units, power and weight to spare, the most demanding first. One that is
/// over a limit by itself gets a rack of its own.
[[nodiscard]] std::vector<Rack> pack_racks(const Cluster& cluster, const Site& site);
[[nodiscard]] int count_racks(const std::vector<Rack>& racks);

/// One sentence for each limit of the room that the cluster breaks.
[[nodiscard]] std::vector<std::string> broken_limits(const Cluster& cluster, const Site& site);

/// Of making what has to be bought, in kg of CO2e: the GPUs by their makers' figures, and the rest by its weight.
[[nodiscard]] double embodied_kg(const Cluster& cluster, const Rules& rules);

}  // namespace rackcast
