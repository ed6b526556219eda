#pragma once

#include <string>

#include "hardware_db/cluster/cluster.hpp"

namespace rackcast {

/// Writes a cluster as a SimGrid platform file, in version 4.1 of that format. A flow between its nodes takes the time
/// that it takes in Rackcast. docs/network.md describes the hosts and the links.
[[nodiscard]] std::string simgrid_xml(const Cluster& cluster, const Catalog& catalog, const std::string& title);

}  // namespace rackcast
