#pragma once

#include <cstdint>
#include <string>

namespace rackcast {

enum class OutageKind : std::uint8_t {
  kMaintenance,  ///< announced, so that no job starts whose time limit would reach into it
  kUnplanned,
  kNotInstalled,  ///< the nodes had not yet arrived or had been removed, which a forecast does not repeat
};

/// A time within a trace in which nodes were out of service.
struct OutageSpec {
  std::string start;  ///< a date and time in the trace's time zone, or seconds on the clock of a trace without dates
  double hours = 0;
  double share = 1;  ///< of the nodes
  OutageKind kind = OutageKind::kMaintenance;

  bool operator==(const OutageSpec&) const = default;
};

/// Regular maintenance, for which all nodes are reserved.
struct MaintenanceSpec {
  double every_days = 91;
  double hours = 8;

  bool operator==(const MaintenanceSpec&) const = default;
};

}  // namespace rackcast
