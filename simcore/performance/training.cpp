#include "simcore/performance/training.hpp"

#include <algorithm>
#include <cmath>

#include "simcore/performance/gpu_rates.hpp"

namespace rackcast {
namespace {

/// One GPU's share of the model and of the batch.
struct Share {
  Share(const TrainingJob& job, const TrainingLayout& layout)
      : replicas(layout.dp(job.gpus) * layout.cp),
        micro_batches(std::ceil(job.global_batch / (1.0 * layout.dp(job.gpus) * layout.micro_batch))),
        tokens(1.0 * layout.micro_batch * job.seq_len / layout.cp),
        layers(1.0 * job.model.layers / layout.pp) {
    const ModelShape& model = job.model;
    // Pipeline stages are balanced if the layers divide evenly, with or without counting the embedding and the head as
    // layers.
    if ((model.layers + 2) % layout.pp != 0) layers = std::ceil(layers);
    weights = (layers * model.layer_weights(model.experts) + model.embedding_weights() / layout.pp) / layout.tp;
    // LoRA adds an adapter to every matrix, with `lora_rank` weights per row and per column.
    const double edges = 4.0 * model.hidden + 2 * (model.query_width() + model.kv_width()) +
                         model.mlp_matrices() * model.experts * (model.hidden + model.ffn);
    trained = job.method == Method::kFull ? weights : layers * job.lora_rank * edges / layout.tp;
    weight_bytes = job.method == Method::kQlora ? kFourBitBytes : 2;
  }

  int replicas;  ///< GPUs with the same weights
  double micro_batches;
  double tokens;  ///< per micro-batch
  double layers;
  double weights = 0, trained = 0, weight_bytes = 0;
};

/// Returns the matmuls per weight matrix: one forward and two backward. Frozen weights need no weight gradient.
double matmul_passes(const TrainingJob& job) { return job.method == Method::kFull ? 3 : 2; }

/// Returns attention's forward FLOPs per token and layer: two matmuls over half of the score matrix, as it is causal.
double attention_flops_per_token(const TrainingJob& job) { return 2.0 * job.seq_len * job.model.query_width(); }

Bytes state_bytes(const TrainingJob& job, const TrainingLayout& layout, const Share& share) {
  const auto from = [&](Sharding stage) { return layout.sharding >= stage ? 1.0 / share.replicas : 1; };
  // Adam keeps an FP32 master copy and two moments. Gradients accumulate in FP32, unless they are sharded immediately.
  const double gradient = layout.sharding >= Sharding::kZero2 ? 2 : 4;
  const double frozen = job.method == Method::kFull ? 0 : share.weights * share.weight_bytes;
  return Bytes((frozen + 2 * share.trained) * (layout.pp > 1 ? 1 : from(Sharding::kFsdp)) +
               share.trained * (gradient * (layout.pp > 1 ? 1 : from(Sharding::kZero2)) + 12 * from(Sharding::kZero1)));
}

/// Returns the activation memory, following Korthikanti et al., "Reducing Activation Recomputation in Large Transformer
/// Models", with flash attention and sequence parallelism. For a GPT layer this gives their 34 bytes per hidden unit.
Bytes activation_bytes(const TrainingJob& job, const TrainingLayout& layout, const Share& share) {
  const ModelShape& model = job.model;
  const bool keeps_gate = model.gated_mlp && !job.tuned && layout.checkpointing == Checkpointing::kNone;
  const double layer = (model.gated_mlp ? 8.0 : 10.0) * model.hidden + 4 * (model.query_width() + model.kv_width()) +
                       (keeps_gate ? 6 : 4) * model.active_ffn();
  const double in_flight = std::min<double>(share.micro_batches, layout.pp) *
                           (layout.vp > 1 ? 1 + (layout.pp - 1.0) / (layout.pp * layout.vp) : 1);
  // Full checkpointing keeps each layer's input, plus one recomputed layer and its gradients.
  const double kept = layout.checkpointing == Checkpointing::kFull
                          ? in_flight * share.layers * 2 * model.hidden + 2 * layer
                          : in_flight * share.layers * layer;
  return Bytes(share.tokens * kept / layout.tp);
}

class StepModel {
 public:
  StepModel(const TrainingJob& job, const TrainingLayout& layout, const Gpu& gpu, const Collectives& collectives,
            const Rules& rules, const Constants& constants)
      : job_(job),
        layout_(layout),
        share_(job, layout),
        gpu_(gpu),
        collectives_(collectives),
        constants_(constants),
        memory_(memory_rate(gpu)),
        matmul_(1 / (1 / matmul_rate(gpu, rules) + 1 / (constants.matmul_intensity * memory_.value()))),
        recompute_(layout.checkpointing == Checkpointing::kFull ? 1 : 0) {}

  [[nodiscard]] TrainingStep step() const {
    constexpr double kOptimiserBytes = 40;  // per weight: Adam reads and writes 16, plus the gradient norm's pass
    TrainingStep micro{compute(), memory_traffic()};
    add_model_parallel(micro);
    const Seconds busy = micro.total();
    const double m = share_.micro_batches;
    TrainingStep step{m * micro.compute, m * micro.memory, m * micro.nvlink, m * micro.fabric,
                      busy * (layout_.pp - 1) / layout_.vp};
    step.memory +=
        Bytes(kOptimiserBytes * share_.trained / (layout_.sharding == Sharding::kNone ? 1 : share_.replicas)) / memory_;
    add_data_parallel(busy, step);
    const int nodes = groups_of(job_.gpus, collectives_.network().gpus.members);
    step.fabric += step.total() * (job_.tuned ? constants_.tuned_straggling : constants_.straggling) * std::log2(nodes);
    return step;
  }

 private:
  /// Returns the process group of `count` GPUs whose ranks are `stride` apart.
  [[nodiscard]] Ranks ranks(int count, int stride) const {
    const int in_a_node = std::min(job_.gpus, collectives_.network().gpus.members);
    const int per_node = std::clamp(in_a_node / stride, 1, count);
    const int nodes = std::min(groups_of(count, per_node), groups_of(job_.gpus, in_a_node));
    return {nodes, per_node, 1.0 * in_a_node / per_node};
  }

  static void charge(const Ranks& ranks, Seconds time, TrainingStep& step) {
    (ranks.nodes > 1 ? step.fabric : step.nvlink) += time;
  }

  [[nodiscard]] Seconds compute() const {
    constexpr double kTunedAttentionShare = 0.8;
    constexpr double kAttentionPasses = 3.5;  // flash attention's backward pass computes the scores again
    const ModelShape& model = job_.model;
    const double tokens = share_.tokens / layout_.tp;
    const double gain = job_.fp8 ? 1 + (speed_up(gpu_, gpu_.fp8_tflops) - 1) * constants_.fp8_gain : 1;
    const Seconds products((matmul_passes(job_) + recompute_) * 2 * tokens * model.layer_weights(model.active_experts) /
                           (matmul_ * gain));
    const double flops = tokens * attention_flops_per_token(job_) *
                         (kAttentionPasses + (layout_.checkpointing == Checkpointing::kNone ? 0 : 1));
    // Query heads that share their K and V also share the reading of them.
    const Seconds attention =
        overlapped(Seconds(flops / (matmul_ * (job_.tuned ? kTunedAttentionShare : constants_.attention_share))),
                   Bytes(flops / (constants_.attention_intensity * model.heads / model.kv_heads)) / memory_);
    const Seconds head(matmul_passes(job_) * 2 * tokens * model.head_weights() / matmul_);
    return share_.layers * (products + attention + (3 + recompute_) * constants_.layer_pass_us * kMicrosecond) +
           head / layout_.pp;
  }

  [[nodiscard]] Seconds memory_traffic() const {
    constexpr double kLossBytes = 20;  // logits in 16 and 32 bits, their softmax and its gradient
    const ModelShape& model = job_.model;
    // Without sequence parallelism, every tensor rank does the norms and residuals in full.
    const double width =
        4.0 * model.hidden / (job_.tuned ? layout_.tp : 1) +
        (2 * model.hidden + 2 * (model.query_width() + model.kv_width()) + model.mlp_matrices() * model.active_ffn()) /
            layout_.tp;
    double per_weight = layout_.sharding == Sharding::kFsdp ? constants_.fsdp_copy_bytes : 0;
    if (job_.method == Method::kQlora) per_weight += kFourBitBytes + 2;  // unpacked before each use
    const double activations =
        share_.tokens * width * (job_.tuned ? constants_.tuned_activation_bytes : constants_.activation_bytes);
    const double layer =
        (3 + recompute_) * (activations + per_weight * model.layer_weights(model.experts) / layout_.tp);
    return Bytes(share_.layers * layer + kLossBytes * share_.tokens * model.vocab / (layout_.tp * layout_.pp)) /
           memory_;
  }

  void add_model_parallel(TrainingStep& micro) const {
    const ModelShape& model = job_.model;
    const double exposed = job_.tuned ? constants_.tuned_exposed_share : 1;
    const Bytes hidden_states(2 * share_.tokens * model.hidden);
    const Ranks tensor = ranks(layout_.tp, 1);
    charge(tensor, exposed * share_.layers * 4 * (2 + recompute_) * collectives_.gather(tensor, hidden_states), micro);
    const Ranks context = ranks(layout_.cp, layout_.tp);
    const Bytes keys_and_values(4 * share_.tokens * layout_.cp *
                                std::max<double>(model.kv_width() / layout_.tp, model.head_dim));
    charge(context, exposed * share_.layers * (3 + recompute_) * collectives_.gather(context, keys_and_values), micro);
    const Ranks stages = ranks(layout_.pp, job_.gpus / layout_.pp);
    charge(stages, exposed * 2 * layout_.vp * collectives_.shift(stages, hidden_states / layout_.tp), micro);
  }

  void add_data_parallel(Seconds micro_batch, TrainingStep& step) const {
    const Ranks replicas = ranks(share_.replicas, layout_.tp);
    const auto layerwise = [&](double bytes) {
      return share_.layers * collectives_.gather(replicas, Bytes(bytes / share_.layers));
    };
    const Seconds trained = layerwise(2 * share_.trained);
    // From ZeRO-2 on, each micro-batch reduce-scatters its gradients and all-gathers the weights (twice under FSDP).
    // With pipeline parallelism, this happens only once per step.
    const bool each_time = layout_.sharding >= Sharding::kZero2 && layout_.pp == 1;
    const Seconds gathers =
        layout_.sharding == Sharding::kFsdp ? 2 * layerwise(share_.weights * share_.weight_bytes) : trained;
    const Seconds traffic = trained + (each_time ? gathers : trained);
    charge(replicas, (each_time ? share_.micro_batches : 1) * (overlapped(micro_batch, traffic) - micro_batch), step);
  }

  const TrainingJob& job_;
  const TrainingLayout& layout_;
  Share share_;
  const Gpu& gpu_;
  const Collectives& collectives_;
  const Constants& constants_;
  BytesPerSecond memory_;
  double matmul_;     // sustained FLOP/s
  double recompute_;  // extra forward passes
};

}  // namespace

TrainingMemory training_memory(const TrainingJob& job, const TrainingLayout& layout) {
  const ModelShape& model = job.model;
  const Share share(job, layout);
  const double logits = (job.tuned ? 4 : 8) * share.tokens * model.vocab / layout.tp;
  // FSDP holds two unsharded layers: the one in use and the one being prefetched.
  const bool gathers = layout.sharding == Sharding::kFsdp && share.replicas > 1 && layout.pp == 1;
  const double gathered = gathers ? 2 * 2 * model.layer_weights(model.experts) / layout.tp : 0;
  return {state_bytes(job, layout, share), activation_bytes(job, layout, share),
          kRuntimeMemory + Bytes(logits + gathered)};
}

TrainingStep training_step(const TrainingJob& job, const TrainingLayout& layout, const Gpu& gpu,
                           const Collectives& collectives, const Rules& rules, const Constants& constants) {
  return StepModel(job, layout, gpu, collectives, rules, constants).step();
}

double useful_flops_per_token(const TrainingJob& job) {
  const ModelShape& model = job.model;
  return 2 * matmul_passes(job) * (model.layers * model.layer_weights(model.active_experts) + model.head_weights()) +
         3 * model.layers * attention_flops_per_token(job);
}

}  // namespace rackcast
