#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "simcore/performance/collectives.hpp"
#include "workloads/models/model_shape.hpp"

namespace rackcast {

/// Of the weights. FP8 and FP4 also compute in that format, where the GPU can, and keep an 8-bit KV cache.
enum class Precision : std::uint8_t { k16, kFp8, kFp4, kInt8, kInt4 };

/// In the order of `Precision`, each with its synonyms.
[[nodiscard]] const std::vector<std::string>& precision_names();

/// True for TensorRT-LLM. Any other engine is taken to behave as vLLM and SGLang do.
[[nodiscard]] bool is_tuned_engine(std::string_view engine);

struct ServedModel {
  ModelShape shape;
  Precision precision = Precision::k16;
  bool tuned = false;
};

/// The work in one iteration of a continuous batch.
struct Batch {
  double decoding = 0;         ///< sequences
  double context = 0;          ///< of each of them, in the mean
  double prefilling = 0;       ///< tokens
  double prefill_context = 0;  ///< that each of those attends to, in the mean
};

struct IterationTime {
  Seconds compute, memory, nvlink, overhead;

  [[nodiscard]] Seconds total() const { return compute + memory + nvlink + overhead; }
};

/// A replica under a constant load.
struct SteadyLoad {
  double batch = 0;  ///< sequences that run at once; any further ones queue
  IterationTime iteration;
  Seconds ttft;
  double output_tokens_per_s = 0;
  Bytes cache;  ///< of keys and values, on each GPU
};

/// One copy of a model on tp x pp GPUs. docs/inference.md gives the formulas.
class Replica {
 public:
  /// Times its traffic on `collectives` here, and keeps no reference to that.
  Replica(const ServedModel& model, const Gpu& gpu, int tp, int pp, const Collectives& collectives, const Rules& rules,
          const Constants& constants);

  [[nodiscard]] Bytes weights() const { return weights_; }
  /// The tokens for which the KV cache has room. Not above 0 where the weights do not fit.
  [[nodiscard]] double kv_tokens() const { return kv_tokens_; }
  [[nodiscard]] double largest_batch() const { return c_.largest_batch; }
  /// What a request takes outside the batch, to be received, tokenised and answered.
  [[nodiscard]] Seconds request_overhead() const { return c_.first_token_ms * kMillisecond; }

  /// Until every sequence of the batch has its next token.
  [[nodiscard]] IterationTime iteration(const Batch& batch) const;
  /// With so many requests always under way; with no number, as many as it can take.
  [[nodiscard]] SteadyLoad steady(double input_tokens, double output_tokens, std::optional<double> concurrency) const;

 private:
  const ServedModel& model_;
  const Constants& c_;
  double tp_, pp_;
  double weight_bytes_, kv_bytes_;         // of one weight, and of one token in one layer on one GPU
  double matmul_16_, matmul_, attention_;  // operations a second
  BytesPerSecond memory_;
  Bytes weights_;
  double kv_tokens_;
  Seconds reduce_latency_, reduce_per_token_, shift_per_token_;
};

}  // namespace rackcast
