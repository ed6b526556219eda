#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hardware_db/catalog/catalog.hpp"
#include "hardware_db/cluster/fabric.hpp"
#include "hardware_db/support/finding.hpp"
#include "hardware_db/support/units.hpp"

namespace rackcast {

namespace code {
/// A node is given more NICs than its server has slots for. Arguments: server, slots, nics.
inline constexpr const char* kTooManyNics = "too-many-nics";
}  // namespace code

/// A group of identical nodes, as a plan describes it. The catalogue supplies what the plan omits.
struct NodeGroupSpec {
  std::string gpu;
  int gpus_per_node = 8;
  int count = 1;
  std::optional<std::string> server;
  std::optional<int> cpus;
  std::optional<double> memory_gb;
  std::optional<double> price;  ///< of one complete node as first bought, in the plan's currency
  bool owned = false;
  std::optional<int> gpu_slots;       ///< set if the server has room for more GPUs than it starts with
  std::optional<int> fill_year;       ///< the empty slots are filled at the start of this year
  std::optional<double> power_cap_w;  ///< per GPU

  bool operator==(const NodeGroupSpec&) const = default;
};

struct StorageSpec {
  std::string tier;
  double tb = 0;
  std::optional<double> price_per_tb;
  bool owned = false;

  bool operator==(const StorageSpec&) const = default;
};

struct ClusterSpec {
  std::vector<NodeGroupSpec> nodes;
  std::optional<std::string> fabric;
  std::optional<int> nics_per_node;
  std::optional<double> oversubscription;
  std::vector<StorageSpec> storage;
  std::optional<std::string> storage_fabric;  ///< a fabric, or `kSharedFabric`
  std::optional<int> management_nodes, login_nodes;

  bool operator==(const ClusterSpec&) const = default;
};

/// A node group with all defaults resolved. Sizes and power are per node, and `server` points into the catalogue.
struct NodeGroup {
  NodeGroupSpec spec;  ///< `gpus_per_node` is that of the year for which the cluster was resolved
  int first_gpus_per_node = 0;
  std::shared_ptr<const Gpu> gpu;  ///< with its speed reduced by any power cap
  const Server* server = nullptr;
  double server_share = 1;  ///< the node's size relative to the catalogue's server, which may have more GPUs
  int cpus = 0;
  Bytes memory;
  int nics = 0;
  double rack_units = 0;
  double weight_kg = 0;
  Watts nameplate;

  [[nodiscard]] int gpus() const { return spec.count * spec.gpus_per_node; }
};

/// A storage tier with all defaults resolved.
struct Storage {
  StorageSpec spec;
  const StorageTier* tier = nullptr;
  BytesPerSecond throughput;  ///< the bandwidth available to running jobs
};

/// A number of identical pieces of rack-mounted equipment.
struct Equipment {
  std::string name;
  int count = 0;
  double units = 0, weight_kg = 0;  ///< per piece, as is `power`
  Watts power;
  bool owned = false;
};

/// A cluster with all defaults resolved, and its networks and supporting equipment sized.
struct Cluster {
  std::vector<NodeGroup> groups;
  const Fabric* fabric = nullptr;
  FabricSize fabric_size;  ///< all zero for a single node
  double oversubscription = 1;
  std::vector<Storage> storage;
  const Fabric* storage_fabric = nullptr;  ///< null unless the storage has a network of its own
  FabricSize storage_fabric_size;
  int management_nodes = 0, login_nodes = 0, management_ports = 0, management_switches = 0;
  std::vector<Equipment> support;  ///< switches, storage servers, and management and login nodes
  std::vector<Assumption> assumptions;
  std::vector<std::string> warnings;  ///< the findings as sentences
  std::vector<Finding> findings;      ///< their paths are relative to the candidate

  [[nodiscard]] int nodes() const;
  [[nodiscard]] int gpus() const;
  [[nodiscard]] Watts nameplate() const;
  [[nodiscard]] Watts support_power() const;
  /// Returns whether every node is already owned. The networks and racks then count as owned too.
  [[nodiscard]] bool is_owned() const;
  /// Returns the tier that holds datasets and checkpoints: the fastest shared tier, or else the nodes' local drives.
  [[nodiscard]] const Storage& working_storage() const;
  /// Returns the nodes' local drives if they cache a shared tier, and otherwise null.
  [[nodiscard]] const Storage* cache() const;
};

inline constexpr const char* kDefaultFabric = "ib-ndr-400";
inline constexpr const char* kDefaultStorageFabric = "roce-100";
inline constexpr const char* kSharedFabric = "shared";  ///< storage traffic goes over the compute fabric
inline constexpr const char* kManagementSwitch = "generic-1GbE";
inline constexpr const char* kManagementCable = "patch-1GbE";

/// Builds the cluster as it stands in `year`, with defaults from the catalogue. If it cannot be built, throws an
/// InputError that starts with the key at fault.
[[nodiscard]] Cluster resolve_cluster(const ClusterSpec& spec, const Catalog& catalog, int year = 1);

/// Names a node by its GPUs, such as "8 x H100-SXM" or "1 x H100-PCIe in 2 slots".
[[nodiscard]] std::string node_shape(const NodeGroupSpec& spec);

}  // namespace rackcast
