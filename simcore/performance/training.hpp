#pragma once

#include <cstdint>

#include "simcore/performance/collectives.hpp"
#include "workloads/models/model_shape.hpp"

namespace rackcast {

enum class Sharding : std::uint8_t { kNone, kZero1, kZero2, kFsdp };
enum class Checkpointing : std::uint8_t { kNone, kSelective, kFull };
enum class Method : std::uint8_t { kFull, kLora, kQlora };

/// What is to be trained, whatever the layout.
struct TrainingJob {
  ModelShape model;
  int seq_len = 4096;
  int global_batch = 1;  ///< sequences in a step
  bool fp8 = false;
  bool tuned = false;  ///< fused kernels and overlapped traffic throughout, as in NeMo
  Method method = Method::kFull;
  int lora_rank = 16;
  int gpus = 1;
};

/// Tensor-parallel ranks are neighbours, and then come context, data and pipeline ranks, as in Megatron.
struct TrainingLayout {
  int tp = 1, pp = 1, cp = 1;
  int vp = 1;  ///< virtual stages on each pipeline rank
  Sharding sharding = Sharding::kNone;
  Checkpointing checkpointing = Checkpointing::kNone;
  int micro_batch = 1;

  [[nodiscard]] int dp(int gpus) const { return gpus / (tp * pp * cp); }
};

/// On the fullest GPU.
struct TrainingMemory {
  Bytes states;  ///< weights, gradients and the optimiser's
  Bytes activations;
  Bytes workspace;

  [[nodiscard]] Bytes total() const { return states + activations + workspace; }
};

/// One step. Traffic counts only where compute does not hide it.
struct TrainingStep {
  Seconds compute, memory, nvlink, fabric, bubble;

  [[nodiscard]] Seconds total() const { return compute + memory + nvlink + fabric + bubble; }
};

[[nodiscard]] TrainingMemory training_memory(const TrainingJob& job, const TrainingLayout& layout);

/// docs/training.md gives the formulas.
[[nodiscard]] TrainingStep training_step(const TrainingJob& job, const TrainingLayout& layout, const Gpu& gpu,
                                         const Collectives& collectives, const Rules& rules,
                                         const Constants& constants);

/// The operations that a token needs, with none for recomputing.
[[nodiscard]] double useful_flops_per_token(const TrainingJob& job);

}  // namespace rackcast
