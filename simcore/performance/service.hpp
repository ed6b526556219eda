#pragma once

#include <optional>
#include <vector>

#include "simcore/performance/serving.hpp"
#include "workloads/readers/requests.hpp"

namespace rackcast {

/// What a standing service must carry, and how quickly.
struct ServiceDemand {
  ServedModel model;
  Seconds max_ttft, max_tpot;

  // Users at the peak, each of whom pauses between an answer and the next request.
  double users = 1;
  Seconds pause;
  double input_tokens = 1024, output_tokens = 256;

  std::vector<ServedRequest> requests;  ///< in place of the users, where there are any
};

struct ServiceLevel {
  Seconds ttft, tpot;  ///< means for users, and 95th percentiles for requests
  double output_tokens_per_s = 0, input_tokens_per_s = 0;
};

struct Deployment {
  int replicas = 1, tp = 1, pp = 1;
  ServiceLevel level;

  [[nodiscard]] int gpus() const { return replicas * tp * pp; }
};

/// Every `stride`-th request on one replica, with continuous batching: first come, first served, with prompts in
/// chunks. Appends each request's time to first token and per token, in seconds. Returns when the last one ends.
Seconds replay_requests(const std::vector<ServedRequest>& requests, std::size_t first, std::size_t stride,
                        const Replica& replica, std::vector<double>& ttft, std::vector<double>& tpot);

/// With the load dealt out evenly.
[[nodiscard]] ServiceLevel service_level(const ServiceDemand& demand, const Replica& replica, int replicas);

/// The fewest GPUs, up to `most_gpus`, that meet both targets. A replica stays within one node or takes whole ones, and
/// the network says how many there are.
[[nodiscard]] std::optional<Deployment> size_service(const ServiceDemand& demand, const Gpu& gpu, int most_gpus,
                                                     const Collectives& collectives, const Catalog& catalog);

/// The (tp, pp) that suit a model and a network, by rising number of GPUs.
[[nodiscard]] std::vector<std::pair<int, int>> replica_shapes(const ModelShape& model, const Network& network);

/// The nodes that the largest replica may take.
inline constexpr int kMostReplicaNodes = 8;

}  // namespace rackcast
