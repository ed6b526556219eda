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

/// Equal nodes, as a plan describes them. What is left out comes from the catalogue.
struct NodeGroupSpec {
  std::string gpu;
  int gpus_per_node = 8;
  int count = 1;
  std::optional<std::string> server;
  std::optional<int> cpus;
  std::optional<double> memory_gb;
  std::optional<double> price;  ///< of one complete node as first bought, in the plan's currency
  bool owned = false;
  std::optional<int> gpu_slots;       ///< where the server is to hold more GPUs than it starts with
  std::optional<int> fill_year;       ///< at whose start the empty slots get their GPUs
  std::optional<double> power_cap_w;  ///< of each GPU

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

/// Equal nodes with every blank filled in. Pointers lead into the catalogue.
struct NodeGroup {
  NodeGroupSpec spec;  ///< with the GPUs of the year in question
  int first_gpus_per_node = 0;
  std::shared_ptr<const Gpu> gpu;  ///< at the speed that its power cap leaves
  const Server* server = nullptr;
  double server_share = 1;  ///< of the catalogue's server, where that has another number of GPUs
  int cpus = 0;
  Bytes memory;
  int nics = 0;
  double rack_units = 0;
  double weight_kg = 0;
  Watts nameplate;

  [[nodiscard]] int gpus() const { return spec.count * spec.gpus_per_node; }
};

struct Storage {
  StorageSpec spec;
  const StorageTier* tier = nullptr;
  BytesPerSecond throughput;  ///< what running jobs can draw from it
};

/// So many equal things that go into racks.
struct Equipment {
  std::string name;
  int count = 0;
  double units = 0, weight_kg = 0;  ///< of each
  Watts power;
  bool owned = false;
};

struct Cluster {
  std::vector<NodeGroup> groups;
  const Fabric* fabric = nullptr;
  FabricSize fabric_size;  ///< all zero for a single node
  double oversubscription = 1;
  std::vector<Storage> storage;
  const Fabric* storage_fabric = nullptr;  ///< where the storage has a network of its own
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
  /// Where every node is, so is all that joins and houses them.
  [[nodiscard]] bool is_owned() const;
  /// The tier that holds datasets and checkpoints: the fastest shared one, or else the nodes' own drives.
  [[nodiscard]] const Storage& working_storage() const;
  /// The nodes' own drives, where they stand in front of a shared tier.
  [[nodiscard]] const Storage* cache() const;
};

inline constexpr const char* kDefaultFabric = "ib-ndr-400";
inline constexpr const char* kDefaultStorageFabric = "roce-100";
inline constexpr const char* kSharedFabric = "shared";  ///< storage traffic goes over the compute fabric
inline constexpr const char* kManagementSwitch = "generic-1GbE";
inline constexpr const char* kManagementCable = "patch-1GbE";

/// Fills in a description from the catalogue. Throws InputError, starting with the field at fault, for a cluster that
/// cannot be built.
[[nodiscard]] Cluster resolve_cluster(const ClusterSpec& spec, const Catalog& catalog, int year = 1);

/// "8 x H100-SXM", or "1 x H100-PCIe in 2 slots".
[[nodiscard]] std::string node_shape(const NodeGroupSpec& spec);

}  // namespace rackcast
