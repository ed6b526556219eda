#include "simcore/performance/service.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "workloads/waits.hpp"

namespace rackcast {
namespace {

/// Simulates continuous batching on one replica. Between two events only the context lengths change, so those
/// iterations are taken in one step at their mean cost.
class Batcher {
 public:
  Batcher(const std::vector<ServedRequest>& requests, std::size_t first, std::size_t stride, const Replica& replica)
      : requests_(requests), stride_(stride), replica_(replica), next_(first) {}

  Seconds run(std::vector<double>& ttft, std::vector<double>& tpot) {
    while (next_ < requests_.size() || !decoding_.empty()) {
      if (decoding_.empty()) now_ = std::max(now_, requests_[next_].arrival);
      const auto sequences = static_cast<double>(decoding_.size());
      Batch batch{sequences, context_ / std::max(1.0, sequences)};
      schedule_prefill(batch);
      const double iterations = batch.prefilling > 0 ? 1 : decode_only_iterations(batch);
      batch.context += (iterations - 1) / 2;
      now_ += iterations * replica_.iteration(batch).total();
      iteration_ += iterations;
      context_ += iterations * sequences;
      for (const ServedRequest* request : prefilled_) {
        ttft.push_back((now_ - request->arrival + replica_.request_overhead()).value());
        decoding_.push({iteration_ + request->output_tokens - 1, now_, request});
        context_ += request->input_tokens + 1;
      }
      for (; !decoding_.empty() && decoding_.top().last_iteration <= iteration_; decoding_.pop()) {
        const auto& [last, first_token, request] = decoding_.top();
        if (request->output_tokens > 1) tpot.push_back((now_ - first_token).value() / (request->output_tokens - 1));
        context_ -= size_of(*request);
        reserved_ -= size_of(*request);
      }
    }
    return now_;
  }

 private:
  struct Sequence {
    double last_iteration = 0;
    Seconds first_token;
    const ServedRequest* request = nullptr;

    bool operator<(const Sequence& other) const { return last_iteration > other.last_iteration; }
  };

  static double size_of(const ServedRequest& request) { return request.input_tokens + request.output_tokens; }

  [[nodiscard]] bool has_room() const {
    const auto running = static_cast<double>(decoding_.size() + prefilled_.size());
    return running == 0 ||
           (running < replica_.largest_batch() && reserved_ + size_of(requests_[next_]) <= replica_.kv_tokens());
  }

  void schedule_prefill(Batch& batch) {
    constexpr double kChunk = 8192;
    prefilled_.clear();
    double attended = 0;
    while (batch.prefilling < kChunk && next_ < requests_.size() && requests_[next_].arrival <= now_ && has_room()) {
      const ServedRequest& request = requests_[next_];
      const double tokens = std::min(kChunk - batch.prefilling, request.input_tokens - prompt_done_);
      attended += tokens * (prompt_done_ + tokens / 2);
      batch.prefilling += tokens;
      prompt_done_ += tokens;
      if (prompt_done_ < request.input_tokens) break;
      prefilled_.push_back(&request);
      reserved_ += size_of(request);
      prompt_done_ = 0;
      next_ += stride_;
    }
    batch.prefill_context = attended / std::max(1.0, batch.prefilling);
  }

  /// Returns the number of iterations until a sequence ends, or a request arrives that fits in the batch.
  [[nodiscard]] double decode_only_iterations(const Batch& batch) const {
    const double until_end = decoding_.top().last_iteration - iteration_;
    if (next_ >= requests_.size() || !has_room()) return until_end;
    return std::clamp(std::ceil((requests_[next_].arrival - now_) / replica_.iteration(batch).total()), 1.0, until_end);
  }

  const std::vector<ServedRequest>& requests_;
  std::size_t stride_;
  const Replica& replica_;
  std::size_t next_;
  double prompt_done_ = 0;
  std::vector<const ServedRequest*> prefilled_;
  std::priority_queue<Sequence> decoding_;
  double iteration_ = 0, context_ = 0, reserved_ = 0;
  Seconds now_;
};

ServiceLevel level_of_requests(const std::vector<ServedRequest>& requests, const Replica& replica, int replicas) {
  std::vector<double> ttft;
  std::vector<double> tpot;
  const auto stride = static_cast<std::size_t>(replicas);
  for (std::size_t first = 0; first < stride; ++first) replay_requests(requests, first, stride, replica, ttft, tpot);
  ServiceLevel level{Seconds(quantile(ttft, 0.95)), Seconds(tpot.empty() ? 0 : quantile(tpot, 0.95))};
  for (const ServedRequest& request : requests) {
    level.output_tokens_per_s += request.output_tokens / requests.back().arrival.value();
    level.input_tokens_per_s += request.input_tokens / requests.back().arrival.value();
  }
  return level;
}

ServiceLevel level_of_users(const ServiceDemand& demand, const Replica& replica, int replicas) {
  const double users = std::ceil(demand.users / replicas);
  // The fraction of users with a request in flight is response / (response + pause), and the response time depends on
  // that fraction. Iterate to the fixed point, starting with all users active.
  double active = users;
  SteadyLoad load;
  Seconds cycle;
  for (int round = 0; round < (demand.pause > Seconds{} ? 100 : 1); ++round) {
    load = replica.steady(demand.input_tokens, demand.output_tokens, std::max(1.0, active));
    const Seconds response(std::max(1.0, active) * demand.output_tokens / load.output_tokens_per_s);
    cycle = response + demand.pause;
    active = users * (response / cycle);
  }
  const double requests_per_s = demand.users / cycle.value();
  return {load.ttft, load.iteration.total(), requests_per_s * demand.output_tokens,
          requests_per_s * demand.input_tokens};
}

double longest_request(const ServiceDemand& demand) {
  double longest = demand.requests.empty() ? demand.input_tokens + demand.output_tokens : 0;
  for (const ServedRequest& request : demand.requests)
    longest = std::max<double>(longest, request.input_tokens + request.output_tokens);
  return longest;
}

}  // namespace

Seconds replay_requests(const std::vector<ServedRequest>& requests, std::size_t first, std::size_t stride,
                        const Replica& replica, std::vector<double>& ttft, std::vector<double>& tpot) {
  return Batcher(requests, first, stride, replica).run(ttft, tpot);
}

ServiceLevel service_level(const ServiceDemand& demand, const Replica& replica, int replicas) {
  return demand.requests.empty() ? level_of_users(demand, replica, replicas)
                                 : level_of_requests(demand.requests, replica, replicas);
}

std::vector<std::pair<int, int>> replica_shapes(const ModelShape& model, const Network& network) {
  const int in_a_node = network.gpus.members;
  std::vector<std::pair<int, int>> shapes;
  for (int gpus = 1; gpus <= in_a_node * std::min(network.nodes.members, kMostReplicaNodes); ++gpus) {
    if (in_a_node % gpus != 0 && gpus % in_a_node != 0) continue;
    for (int tp = std::min(gpus, in_a_node); tp >= 1; --tp) {
      const bool splits_evenly = model.heads % tp == 0 && (model.kv_heads % tp == 0 || tp % model.kv_heads == 0);
      if (gpus % tp == 0 && in_a_node % tp == 0 && splits_evenly &&
          gpus / tp <= std::min(model.layers, kMostReplicaNodes))
        shapes.emplace_back(tp, gpus / tp);
    }
  }
  return shapes;
}

std::optional<Deployment> size_service(const ServiceDemand& demand, const Gpu& gpu, int most_gpus,
                                       const Collectives& collectives, const Catalog& catalog) {
  const double longest = longest_request(demand);
  std::optional<Deployment> best;
  for (const auto& shape : replica_shapes(demand.model.shape, collectives.network())) {
    const int tp = shape.first;
    const int pp = shape.second;
    int enough = (best ? best->gpus() - 1 : most_gpus) / (tp * pp);
    if (enough == 0) break;
    const Replica replica(demand.model, gpu, tp, pp, collectives, catalog.rules, catalog.constants);
    if (replica.kv_tokens() < longest) continue;
    const auto meets = [&](int replicas) {
      const ServiceLevel level = service_level(demand, replica, replicas);
      if (level.ttft > demand.max_ttft || level.tpot > demand.max_tpot) return false;
      best = {replicas, tp, pp, level};
      return true;
    };
    if (!meets(enough)) continue;
    for (int too_few = 0; enough - too_few > 1;) {
      const int middle = std::min((too_few + enough) / 2, 2 * too_few + 1);
      (meets(middle) ? enough : too_few) = middle;
    }
  }
  return best;
}

}  // namespace rackcast
