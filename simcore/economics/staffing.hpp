#pragma once

#include "hardware_db/cluster/cluster.hpp"

// The staff that GPUs need, where the plan gives no figure.
namespace rackcast {

/// Returns the staff needed to own that many GPUs, in full-time equivalents.
[[nodiscard]] double default_staff(double gpus, const Rules& rules);

/// Returns the GPUs that a cluster is staffed for. A single server counts its slots, since a card in an empty slot adds
/// no work. Each further server adds some, however few cards it has.
[[nodiscard]] int staffed_gpus_of(const Cluster& cluster);

}  // namespace rackcast
