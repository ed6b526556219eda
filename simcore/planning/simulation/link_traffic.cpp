#include "simcore/planning/simulation/link_traffic.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "hardware_db/cluster/assembly.hpp"
#include "simcore/planning/simulation/storage_load.hpp"

namespace rackcast {
namespace {

constexpr BytesPerSecond kUnlimited(std::numeric_limits<double>::infinity());

/// The most that a placement option sends and reads for each of its GPUs on a node, wherever it runs.
struct GpuTraffic {
  BytesPerSecond collectives, storage;
};

/// Routes the traffic of the placement options of one pool. It assumes the pool's slowest links for all its nodes.
class PoolRouter {
 public:
  PoolRouter(const Cluster& cluster, std::span<const NodeType> pool, const Flows& flows, const SharedStorage& storage)
      : storage_(storage), gpus_(pool.front().group->spec.gpus_per_node) {
    const NodeGroup& group = *pool.front().group;
    // A single host has no network.
    const bool is_alone = cluster.nodes() + cluster.cpu_nodes() == 1 && assembly::hosts_in(group) == 1;
    reads_remotely_ = !is_alone && !assembly::is_local(cluster.working_storage());
    reads_over_fabric_ = reads_remotely_ && cluster.storage_fabric == nullptr;
    port_ = storage_port_of(cluster, group);
    for (const NodeType& type : pool) {
      const Tier& tier = flows.network(type.network).nodes;
      const int nodes = std::min(tier.block, tier.members);
      nics_ = std::min(nics_, tier.rate);
      const Fabric* fabric = compute_fabrics(cluster).at(type.group->fabric).fabric;
      if (fabric != nullptr && !fabric->rdma) {
        const BytesPerSecond wire = type.group->nics * fabric->payload_gbs.value() * kGigabytePerSecond;
        // Reads that fill a single NIC fill the storage port too, and rounding must not make the NIC the bottleneck.
        if (wire > tier.rate) storage_cost_ = std::min(storage_cost_, tier.rate / wire * (1 - 1e-6));
      }
      if (tier.uplink_rate < nodes * tier.rate) uplinks_ = std::min(uplinks_, tier.uplink_rate / nodes);
    }
  }

  void route(const std::vector<Request*>& ways) {
    for (const Request* way : ways) {
      const auto [collectives, storage] = traffic_of(*way);
      heaviest_ = {std::max(heaviest_.collectives, collectives), std::max(heaviest_.storage, storage)};
    }
    const bool loads_uplinks = on_fabric(gpus_ * heaviest_.collectives, gpus_ * heaviest_.storage) > uplinks_;
    for (Request* way : ways) route(*way, loads_uplinks);
  }

 private:
  /// Returns the fewest GPUs that the option has on a node that it has any on.
  [[nodiscard]] static double fewest_gpus(const Request& way) {
    const double gpus = way.total.gpus();
    return std::max(std::min(1.0, gpus), std::floor(gpus / static_cast<double>(way.pieces)));
  }

  [[nodiscard]] BytesPerSecond storage_per_gpu(const Request& way) const {
    return reads_remotely_ ? storage_demand(way, storage_) / way.total.gpus() : BytesPerSecond{};
  }

  [[nodiscard]] GpuTraffic traffic_of(const Request& way) const {
    BytesPerSecond collectives = way.traffic.collectives;
    double speed = 1;
    for (const Pace& pace : way.paces) {
      collectives = std::max(collectives, pace.per_node);
      speed = std::max(speed, way.time_scale / pace.time_scale);
    }
    return {collectives / fewest_gpus(way), speed * storage_per_gpu(way)};
  }

  /// Returns the most that a node with these demands sends through its NICs.
  [[nodiscard]] BytesPerSecond on_fabric(BytesPerSecond collectives, BytesPerSecond storage) const {
    return collectives + (reads_over_fabric_ ? std::min(storage, storage_.capacity) : BytesPerSecond{});
  }

  void route(Request& way, bool loads_uplinks) const {
    // The worst case is a node whose other GPUs all have the pool's heaviest traffic.
    const GpuTraffic own = traffic_of(way);
    const double gpus = fewest_gpus(way);
    const double others = std::max(0.0, gpus_ - gpus);
    const BytesPerSecond collectives = gpus * own.collectives + others * heaviest_.collectives;
    const BytesPerSecond storage = gpus * own.storage + others * heaviest_.storage;
    const bool loads_nics = on_fabric(collectives, storage) > nics_ * (1 + 1e-9);

    const BytesPerSecond reads = storage_per_gpu(way);
    LinkTraffic& traffic = way.traffic;
    if (std::min(storage, storage_.capacity) > port_) traffic.storage_on_port = reads;
    if (reads_over_fabric_ && loads_nics) traffic.storage_on_nics = reads * storage_cost_;
    if (reads_over_fabric_ && loads_uplinks) traffic.storage_on_uplinks = reads;
    if (!loads_nics) traffic.collectives = {};
    for (Pace& pace : way.paces) {
      if (!loads_nics) pace.per_node = {};
      if (!loads_uplinks) pace.per_flow = {};
    }
  }

  const SharedStorage& storage_;
  double gpus_;  // per node, as are the bandwidths
  BytesPerSecond port_, nics_ = kUnlimited;
  BytesPerSecond uplinks_ = kUnlimited;  // unlimited if the NICs saturate first
  bool reads_remotely_ = false, reads_over_fabric_ = false;
  // Over TCP, collectives reach only a part of the NICs' bandwidth, and a byte of storage traffic takes that much less.
  double storage_cost_ = 1;
  GpuTraffic heaviest_;
};

}  // namespace

void route_traffic(const Trial& trial, const NodeLayout& layout, const Flows& flows, Problem& problem) {
  std::vector<std::uint32_t> pool_of_network(trial.cluster.groups.size());
  for (const NodeType& type : layout.types()) {
    if (type.has_gpus()) pool_of_network[type.network] = type.pool;
  }
  std::vector<std::vector<Request*>> ways(layout.gpu_pools().size());
  for (Shape& shape : problem.shapes) {
    for (Request& way : shape.ways) {
      if (way.total.gpu > 0) ways[pool_of_network[way.group]].push_back(&way);
    }
  }
  const SharedStorage storage = storage_traffic_of(trial, layout);
  for (std::size_t pool = 0; pool < ways.size(); ++pool)
    PoolRouter(trial.cluster, layout.gpu_pools()[pool], flows, storage).route(ways[pool]);
}

}  // namespace rackcast
