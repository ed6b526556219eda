#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hardware_db/catalog.hpp"
#include "hardware_db/fabric.hpp"
#include "hardware_db/units.hpp"

namespace rackcast {

/// Equal nodes, as a plan describes them. What is left out comes from the catalogue.
struct NodeGroupSpec {
  std::string gpu;
  int gpus_per_node = 8;
  int count = 1;
  std::optional<std::string> server;
  std::optional<int> cpus;
  std::optional<double> memory_gb;
  std::optional<double> price;  ///< of one complete node, in the plan's currency

  bool operator==(const NodeGroupSpec&) const = default;
};

struct StorageSpec {
  std::string tier;
  double tb = 0;
  std::optional<double> price_per_tb;

  bool operator==(const StorageSpec&) const = default;
};

struct ClusterSpec {
  std::vector<NodeGroupSpec> nodes;
  std::optional<std::string> fabric;
  std::optional<int> nics_per_node;
  std::optional<double> oversubscription;
  std::vector<StorageSpec> storage;

  bool operator==(const ClusterSpec&) const = default;
};

/// Equal nodes with every blank filled in. Pointers lead into the catalogue.
struct NodeGroup {
  NodeGroupSpec spec;
  const Gpu* gpu = nullptr;
  const Server* server = nullptr;
  double server_share = 1;  ///< of the catalogue's server, where that has another number of GPUs
  int cpus = 0;
  Bytes memory;
  int nics = 0;
  double rack_units = 0;
  Watts nameplate;

  [[nodiscard]] int gpus() const { return spec.count * spec.gpus_per_node; }
};

struct Storage {
  StorageSpec spec;
  const StorageTier* tier = nullptr;
  BytesPerSecond throughput;  ///< what running jobs can draw from it
};

struct Cluster {
  std::vector<NodeGroup> groups;
  const Fabric* fabric = nullptr;
  FabricSize fabric_size;  ///< all zero for a single node
  double oversubscription = 1;
  std::vector<Storage> storage;
  Watts support_power;  ///< switches, storage and the management node
  double support_rack_units = 0;
  std::vector<Assumption> assumptions;
  std::vector<std::string> warnings;

  [[nodiscard]] int nodes() const;
  [[nodiscard]] int gpus() const;
  [[nodiscard]] Watts nameplate() const;
  /// The tier that holds datasets and checkpoints: the fastest shared one, or else the nodes' own drives.
  [[nodiscard]] const Storage& working_storage() const;
  /// The nodes' own drives, where they stand in front of a shared tier.
  [[nodiscard]] const Storage* cache() const;
};

inline constexpr const char* kDefaultFabric = "ib-ndr-400";
inline constexpr const char* kManagementSwitch = "generic-1GbE";

/// Fills in a description from the catalogue. Throws InputError, starting with the field at fault, for a cluster that
/// cannot be built.
[[nodiscard]] Cluster resolve_cluster(const ClusterSpec& spec, const Catalog& catalog);

/// One for every 48 nodes, and none for a single node.
[[nodiscard]] int management_switches(const Cluster& cluster, const Catalog& catalog);

}  // namespace rackcast
