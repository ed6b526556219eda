#pragma once

#include "hardware_db/cluster/cluster.hpp"

// The steps that turn a description into a `Cluster`. Only this folder uses them.
namespace rackcast::assembly {

/// Selects the hardware of a `ClusterSpec` that is in service at one time.
struct Selection {
  std::vector<bool> nodes, storage;  ///< indexed like those of the description
  int year = 1;                      ///< decides which GPU slots have been filled

  bool operator==(const Selection&) const = default;
};

/// Builds a cluster from the selected hardware. If `before` is not null, the cluster keeps and extends the switches and
/// service nodes of that earlier state. Throws InputError as `resolve_cluster` does.
[[nodiscard]] Cluster build_cluster(const ClusterSpec& spec, const Selection& selection, const Catalog& catalog,
                                    const Cluster* before);

/// Resolves the node group at `index`, and adds it to the cluster with its fabric, assumptions and findings.
void add_group(const ClusterSpec& spec, std::size_t index, int year, const Catalog& catalog, Cluster& cluster);

/// Adds the storage servers, networks and service nodes, and limits the storage's throughput to that of its network.
void add_support(const ClusterSpec& spec, const Catalog& catalog, const Cluster* before, Cluster& cluster);

/// Returns the smallest server without GPUs that holds that many of this GPU, or null if there is none.
[[nodiscard]] const Server* bare_host(const Gpu& gpu, int gpus, const Catalog& catalog);

/// Returns the number of hosts in a group. A rack-scale system, such as an NVL72, has one for each tray of four GPUs.
[[nodiscard]] inline int hosts_in(const NodeGroup& group) {
  return group.spec.count * (group.spec.gpus_per_node > 8 ? groups_of(group.spec.gpus_per_node, 4) : 1);
}

[[nodiscard]] inline bool is_local(const Storage& storage) { return storage.tier->role == StorageTier::Role::kLocal; }

}  // namespace rackcast::assembly
