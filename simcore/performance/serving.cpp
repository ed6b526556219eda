#include "simcore/performance/serving.hpp"

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/performance/gpu_rates.hpp"

namespace rackcast {
namespace {

constexpr double kUsableVram = 0.9;  // vLLM's default; the rest is for activations and the runtime

constexpr double kAttentionShare = 0.7;
constexpr double kPrefillChunk = 2048;  // prompt tokens per iteration at full load

double bytes_of(Precision precision) {
  if (precision == Precision::k16) return 2;
  return precision == Precision::kFp8 || precision == Precision::kInt8 ? 1 : kFourBitBytes;
}

bool is_narrow_float(Precision precision) { return precision == Precision::kFp8 || precision == Precision::kFp4; }

}  // namespace

const std::vector<std::string>& precision_names() {
  static const std::vector<std::string> names{"bf16 fp16 bfloat16 float16", "fp8 mxfp8", "fp4 nvfp4 mxfp4",
                                              "int8 w8a16", "int4 w4a16 awq gptq"};
  return names;
}

bool is_tuned_engine(std::string_view engine) {
  const std::string name = lowercase(engine);
  return name.starts_with("trt") || name.starts_with("tensorrt");
}

Replica::Replica(const ServedModel& model, const Gpu& gpu, int tp, int pp, const Collectives& collectives,
                 const Rules& rules, const Constants& constants)
    : model_(model),
      constants_(constants),
      tp_(tp),
      pp_(pp),
      weight_bytes_(bytes_of(model.precision)),
      kv_bytes_(2 * std::max<double>(model.shape.kv_width() / tp, model.shape.head_dim) *
                (is_narrow_float(model.precision) ? 1 : 2)),
      matmul_16_(matmul_rate(gpu, rules)),
      matmul_(matmul_16_ * constants.serving_matmul_share),
      attention_(matmul_ * kAttentionShare),
      memory_(memory_rate(gpu)) {
  const ModelShape& shape = model.shape;
  if (model.precision == Precision::kFp8) matmul_ *= speed_up(gpu, gpu.fp8_tflops);
  if (model.precision == Precision::kFp4) matmul_ *= speed_up(gpu, gpu.fp4_tflops);
  if (is_narrow_float(model.precision)) attention_ *= speed_up(gpu, gpu.fp8_tflops);
  weights_ = Bytes(shape.layers * shape.layer_weights(shape.experts) * weight_bytes_ + 2 * shape.embedding_weights()) /
             (tp_ * pp_);
  kv_tokens_ = (vram_of(gpu) * kUsableVram - weights_).value() / (kv_bytes_ * shape.layers / pp_);

  // Serving engines have their own low-latency all-reduce, so within a node only NCCL's bandwidth term applies.
  const int in_a_node = collectives.network().gpus.members;
  const Ranks tensor{groups_of(tp, in_a_node), std::min(tp, in_a_node)};
  const int stages_in_a_node = std::clamp(in_a_node / tp, 1, pp);
  const Ranks stages{std::min(groups_of(pp, stages_in_a_node), collectives.network().nodes.members), stages_in_a_node};
  const Bytes token(2.0 * shape.hidden);
  const auto per_token = [&](auto time) {
    return (time(token * 2 * kPrefillChunk) - time(token * kPrefillChunk)) / kPrefillChunk;
  };
  reduce_per_token_ = per_token([&](Bytes size) { return collectives.all_reduce(tensor, size); });
  shift_per_token_ = per_token([&](Bytes size) { return collectives.shift(stages, size); });
  reduce_latency_ = tensor.nodes > 1 ? collectives.all_reduce(tensor, token)
                                     : std::log2(tp_) * constants_.serving_hop_us * kMicrosecond;
}

IterationTime Replica::iteration(const Batch& batch) const {
  const ModelShape& shape = model_.shape;
  // A pipeline splits the batch into one micro-batch per stage, and each micro-batch passes through every stage.
  const double parts = std::clamp(batch.decoding, 1.0, pp_);
  const double decoding = batch.decoding / parts;
  const double prefilling = batch.prefilling / parts;
  const double tokens = decoding + prefilling;
  const double layers = shape.layers;
  const BytesPerSecond stream = memory_ * kStreamShare;

  const double touched =
      shape.experts == 1 ? 1 : shape.experts * (1 - std::pow(1 - 1.0 * shape.active_experts / shape.experts, tokens));
  const double reading = (Bytes(shape.layer_weights(touched) * weight_bytes_ / tp_) / stream).value();
  const double multiplying = 2 * tokens * shape.layer_weights(shape.active_experts) / (tp_ * matmul_);
  // Reading and multiplying overlap only partly. Their combined time is the root of the sum of their squares, which is
  // attributed to each in proportion to its square.
  const double both = std::sqrt(reading * reading + multiplying * multiplying);
  IterationTime time{Seconds(layers * multiplying * multiplying / both), Seconds(layers * reading * reading / both)};

  const Seconds read_head = Bytes(2 * shape.head_weights() / tp_) / stream;
  time.memory += read_head;
  time.compute += std::max(Seconds{}, Seconds(2 * decoding * shape.head_weights() / (tp_ * matmul_16_)) - read_head);
  time.compute += Seconds(layers * 4 * prefilling * batch.prefill_context * shape.query_width() / (tp_ * attention_));
  time.memory += Bytes(layers * decoding * batch.context * kv_bytes_ *
                       (model_.tuned ? constants_.tuned_kv_reads : constants_.kv_reads)) /
                 stream;
  const double width = 4.0 * shape.hidden +
                       (2 * (shape.query_width() + shape.kv_width()) + shape.mlp_matrices() * shape.active_ffn()) / tp_;
  time.memory += Bytes(layers * tokens * width * constants_.serving_activation_bytes) / memory_;
  time.nvlink = 2 * layers * (reduce_latency_ + tokens * reduce_per_token_) + (pp_ - 1) * tokens * shift_per_token_;
  time.overhead = (layers * constants_.serving_layer_us +
                   decoding * (model_.tuned ? constants_.tuned_sequence_us : constants_.sequence_us)) *
                  kMicrosecond;
  return time;
}

SteadyLoad Replica::steady(double input_tokens, double output_tokens, std::optional<double> concurrency) const {
  const double room = std::max(1.0, kv_tokens_ / (input_tokens + output_tokens));
  const double batch = std::min(room, concurrency.value_or(largest_batch()));
  const double parts = std::clamp(batch, 1.0, pp_);
  const Batch decode{batch, input_tokens + output_tokens / 2};
  // While one request decodes, the others in its micro-batch finish and are replaced. The new prompts are prefilled
  // within some of the decode iterations.
  const double prompt_tokens = std::max(0.0, batch / parts - (concurrency ? 1 : 0)) * input_tokens / output_tokens;
  const double chunk = std::max({input_tokens, prompt_tokens, concurrency ? 0 : kPrefillChunk});
  const double mixed_share = prompt_tokens / chunk;
  const IterationTime plain = iteration(decode);
  const IterationTime mixed = iteration({batch, decode.context, chunk * parts, input_tokens / 2});

  SteadyLoad load{batch};
  for (const auto part :
       {&IterationTime::compute, &IterationTime::memory, &IterationTime::nvlink, &IterationTime::overhead})
    load.iteration.*part = (1 - mixed_share) * plain.*part + mixed_share * mixed.*part;
  const Seconds prefill = iteration({batch, decode.context, input_tokens * parts, input_tokens / 2}).total();
  const Seconds served = (output_tokens - 1) * load.iteration.total() + prefill;
  load.ttft = request_overhead() + prefill +
              (prefill - plain.total()) * constants_.prefill_queue * std::max(0.0, batch - 1) +
              served * (concurrency.value_or(batch) / batch - 1);
  load.output_tokens_per_s =
      concurrency ? batch * output_tokens / served.value() : batch / load.iteration.total().value();
  load.cache = Bytes(batch * (input_tokens + output_tokens) * kv_bytes_ * model_.shape.layers / pp_);
  return load;
}

}  // namespace rackcast
