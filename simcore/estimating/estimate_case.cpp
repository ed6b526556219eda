#include "simcore/estimating/estimate_case.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/estimating/estimate_codes.hpp"
#include "simcore/performance/gpu_rates.hpp"
#include "simcore/performance/service_spec.hpp"

namespace rackcast {
namespace {

constexpr int kMostGpus = 131'072;
constexpr int kLargest = 10'000'000;
using Names = std::vector<std::string>;

const Names& sharding_names() {
  static const Names names{"none ddp", "zero1", "zero2", "fsdp zero3"};
  return names;
}

const Names& checkpointing_names() {
  static const Names names{"none no", "selective", "full yes"};
  return names;
}

template <typename Enum>
std::optional<Enum> read_enum(const Fields& fields, std::string_view name, const Names& known) {
  const auto index = fields.choice(name, known);
  return index ? std::optional(static_cast<Enum>(*index)) : std::nullopt;
}

template <typename Record>
const Record& read_record(const Fields& fields, std::string_view name, const std::string& id,
                          const Table<Record>& table) {
  const auto found = std::ranges::find(table.records, lowercase(id), [](const Record& r) { return lowercase(r.id); });
  if (found == table.records.end()) fields.fail(name, unknown(table.kind, id, table.ids()));
  return *found;
}

/// Reads the model's shape. Flags override the shape of the model that they name. In a table row that gives the shape,
/// `model` is only a label.
ModelShape read_shape(const Fields& fields) {
  const bool named = fields.has("model") && !(fields.is_row() && fields.has("layers"));
  if (!named && !fields.has("layers"))
    fields.fail("model", fmt::format("name a config.json or one of {}, or give the shape.",
                                     listed(built_in_models().ids(), "or")));
  ModelShape model{.name = "This model"};
  if (named) {
    const std::string name = fields.needed_text("model");
    model = is_model_file(name) ? load_model(name) : read_record(fields, "model", name, built_in_models());
  }
  const auto read = [&](const char* name, int& size, int most, std::optional<int> fallback = {}) {
    const auto given = fields.integer(name, 1, most);
    size = fields.need(name, given ? given : named ? size : fallback);
  };
  read("layers", model.layers, 10'000);
  read("hidden", model.hidden, kLargest);
  read("heads", model.heads, model.hidden);
  read("kv_heads", model.kv_heads, model.heads, model.heads);
  read("head_dim", model.head_dim, kLargest, model.hidden / model.heads);
  read("ffn", model.ffn, kLargest);
  read("vocab", model.vocab, kLargest);
  if (const auto gated = fields.choice("gated_mlp", {"no false 0", "yes true 1"})) model.gated_mlp = *gated == 1;
  return model;
}

std::vector<Finding> model_caveats(const ModelShape& model) {
  std::vector<Finding> findings;
  findings.reserve(model.caveats.size());
  for (const std::string& caveat : model.caveats)
    findings.push_back({.code = code::estimate::kModelCaveat, .arguments{{"message", caveat}}});
  return findings;
}

void check_number_format(const Gpu& gpu, Precision precision, std::vector<Finding>& findings) {
  const bool fp8 = precision == Precision::kFp8;
  if ((fp8 || precision == Precision::kFp4) && speed_up(gpu, fp8 ? gpu.fp8_tflops : gpu.fp4_tflops) == 1)
    findings.push_back(
        {.code = code::estimate::kFormatUnsupported, .arguments{{"gpu", gpu.id}, {"bits", fp8 ? 8.0 : 4.0}}});
}

int default_batch(const TrainingJob& job) {
  constexpr int kTokensPerGpu = 32'768;
  return static_cast<int>(std::clamp<std::int64_t>(std::int64_t{job.gpus} * kTokensPerGpu / job.seq_len, 1, kLargest));
}

}  // namespace

std::vector<CaseField> case_fields(Subject subject) {
  std::vector<CaseField> fields{
      {"model", "Model", "A built-in model, or a Hugging Face config.json"},
      {"layers", "Model", "Number of layers. Without --model, give layers, hidden, heads, ffn and vocab"},
      {"hidden", "Model", "Width of the residual stream"},
      {"heads", "Model", "Number of query heads"},
      {"kv_heads", "Model", "Number of key and value heads (default: heads)"},
      {"head_dim", "Model", "Width of a head (default: hidden / heads)"},
      {"ffn", "Model", "Width of the MLP"},
      {"gated_mlp", "Model", "Whether the MLP is gated: yes (the default) or no"},
      {"vocab", "Model", "Size of the vocabulary"},
      {"gpu", "Hardware", "A GPU from the catalogue, such as H100-SXM"},
      {"gpus", "Hardware", "Number of GPUs (default: the fewest that are enough)"},
      {"gpus_per_node", "Hardware", "GPUs per node (default: 8)"},
      {"fabric", "Hardware", "A fabric from the catalogue (default: ib-ndr-400)"},
      {"nics_per_node", "Hardware", "NICs per node (default: depends on the fabric)"},
      {"oversubscription", "Hardware", "Oversubscription of the leaf switches (default: 1)"},
      {"transport", "Hardware", "In place of a fabric: infiniband, roce or tcp"},
      {"node_gbps", "Hardware", "With a transport: network bandwidth per node, in Gb/s"},
      {"tp", "Parallel layout (omitted values are optimised)", "Tensor-parallel degree"}};
  const char* layout = fields.back().group;
  fields.push_back({"pp", layout, "Pipeline stages"});
  if (subject == Subject::kTraining) {
    fields.insert(fields.end(), {{"cp", layout, "Context-parallel degree"},
                                 {"vp", layout, "Virtual stages per pipeline rank"},
                                 {"sharding", layout, "Data-parallel sharding: none, zero1, zero2 or fsdp"},
                                 {"checkpointing", layout, "Activation checkpointing: none, selective or full"},
                                 {"micro_batch", layout, "Sequences per micro-batch"},
                                 {"seq_len", "Workload", "Tokens per sequence (default: 4096)"},
                                 {"global_batch", "Workload", "Sequences per step (default: 32,768 tokens per GPU)"},
                                 {"precision", "Workload", "bf16 (the default), fp16 or fp8"},
                                 {"method", "Workload", "full (the default), lora or qlora"},
                                 {"lora_rank", "Workload", "Rank of the adapters (default: 16)"},
                                 {"stack", "Workload", "Software stack: stock (the default), or tuned like NeMo"}});
  } else {
    const char* sizing = "Sizing a service";
    fields.insert(fields.end(),
                  {{"precision", "Workload", "bf16 (the default), fp16, fp8, fp4, int8 or int4"},
                   {"engine", "Workload", "vllm (the default), sglang or trtllm"},
                   {"input_tokens", "Workload", "Input tokens per request (default: 1024)"},
                   {"output_tokens", "Workload", "Output tokens per request (default: 256)"},
                   {"concurrency", "Workload", "Concurrent users (default: full load)"},
                   {"max_ttft_ms", sizing, "Target time to first token, in ms (default: 2000)"},
                   {"max_tpot_ms", sizing, "Target time per output token, in ms (default: 50)"},
                   {"pause_s", sizing, "Seconds between a response and the user's next request (default: 0)"},
                   {"requests", sizing, "A request trace to replay, in place of users"},
                   {"request_factor", sizing, "Factor on the request rate of that trace (default: 1)"}});
  }
  return fields;
}

std::string name_of(Sharding sharding) {
  return std::string(split_once(sharding_names()[static_cast<std::size_t>(sharding)], ' ').first);
}

std::string name_of(Checkpointing checkpointing) {
  return std::string(split_once(checkpointing_names()[static_cast<std::size_t>(checkpointing)], ' ').first);
}

Network Hardware::network(int gpus, const Catalog& catalog, const Constants& constants) const {
  const NodeLink link{&fabric, static_cast<double>(nics)};
  const int nodes = groups_of(gpus, gpus_per_node);
  const Network open = open_network(*gpu, gpus_per_node, link, nodes, constants);
  if (!oversubscription) return open;
  const auto size =
      size_fabric(nodes * nics, catalog.parts.at(fabric.switch_part).ports.value_or(Fact{}).count(), *oversubscription);
  if (!size)
    throw InputError(
        fmt::format("three tiers of {} cannot join {} nodes. Use fewer GPUs or NICs.", fabric.name, nodes));
  return switched_network(open, link, *size, *oversubscription, catalog.rules);
}

Hardware read_hardware(const Fields& fields, const Catalog& catalog) {
  Hardware hardware{&read_record(fields, "gpu", fields.needed_text("gpu"), catalog.gpus),
                    fields.integer("gpus_per_node", 1, 576).value_or(8)};
  const auto transport =
      fields.choice("transport", {"infiniband ib", "roce rdma efa", "tcp ethernet", "none nvlink pcie"});
  const auto gbps = fields.number("node_gbps", 0, 1e6);
  if (!transport && gbps) fields.fail("transport", "a node bandwidth needs a transport. Give infiniband, roce or tcp.");
  const Names like{kDefaultFabric, "roce-400", "tcp-100", kDefaultFabric};
  hardware.fabric =
      read_record(fields, "fabric", fields.text("fabric").value_or(like[transport.value_or(0)]), catalog.fabrics);
  for (const char* conflicting : {"fabric", "nics_per_node", "oversubscription"}) {
    if (transport && fields.has(conflicting))
      fields.fail(conflicting, "this cannot be combined with a transport. Give one of the two.");
  }
  hardware.nics = fields.integer("nics_per_node", 1, 576)
                      .value_or(usual_nics(*hardware.gpu, hardware.gpus_per_node, hardware.fabric, catalog));
  if (!transport) hardware.oversubscription = fields.number("oversubscription", 1, 16).value_or(1);
  if (gbps && *gbps > 0) {
    Fact& payload = hardware.fabric.payload_gbs;
    hardware.fabric.measured_gbs.reset();
    hardware.nics = hardware.gpus_per_node;
    payload.low = payload.high = payload.value() * *gbps / hardware.fabric.nic_gbps.value() / hardware.nics;
  }
  return hardware;
}

std::optional<int> fewest_gpus(const TrainingCase& question) {
  TrainingJob job = question.job;
  for (job.gpus = 1; job.gpus <= kMostGpus / 8; job.gpus *= 2) {
    if (question.job.global_batch == 0) job.global_batch = default_batch(job);
    const auto fits = [&](const TrainingLayout& layout) {
      return training_memory(job, layout).total() <= vram_of(*question.hardware.gpu);
    };
    if (std::ranges::any_of(possible_layouts(job, question.choices, question.hardware.gpus_per_node), fits))
      return job.gpus;
  }
  return std::nullopt;
}

TrainingCase parse_training_case(const Fields& fields, const Catalog& catalog) {
  TrainingCase question{read_hardware(fields, catalog), {read_shape(fields)}};
  TrainingJob& job = question.job;
  job.seq_len = fields.integer("seq_len", 1, kLargest).value_or(job.seq_len);
  job.global_batch = fields.integer("global_batch", 1, kLargest).value_or(0);
  job.fp8 = fields.choice("precision", {precision_names()[0], precision_names()[1]}) == 1;
  job.tuned = fields.choice("stack", {"stock", "tuned"}) == 1;
  job.method = read_enum<Method>(fields, "method", {"full", "lora", "qlora"}).value_or(Method::kFull);
  job.lora_rank = fields.integer("lora_rank", 1, 4096).value_or(job.lora_rank);
  if (job.method == Method::kFull && fields.has("lora_rank"))
    fields.fail("lora_rank", "this needs the method lora or qlora.");
  const auto degree = [&](const char* name) { return fields.integer(name, 1, 1024); };
  question.choices = {degree("tp"),
                      degree("pp"),
                      degree("cp"),
                      degree("vp"),
                      read_enum<Sharding>(fields, "sharding", sharding_names()),
                      read_enum<Checkpointing>(fields, "checkpointing", checkpointing_names()),
                      fields.integer("micro_batch", 1, kLargest)};
  const LayoutChoices& choices = question.choices;
  if (choices.pp > job.model.layers) fields.fail("pp", "there are more stages than layers. Use fewer.");

  const auto gpus = fields.has("gpus") ? fields.integer("gpus", 1, kMostGpus) : fewest_gpus(question);
  if (!gpus)
    fields.fail("gpus",
                "no number of these GPUs holds this job. Use shorter sequences, or leave more of the layout open.");
  job.gpus = *gpus;
  if (const int split = choices.tp.value_or(1) * choices.pp.value_or(1) * choices.cp.value_or(1); job.gpus % split != 0)
    fields.fail("gpus",
                fmt::format("{} is not a multiple of tp x pp x cp, which is {}. Change one of them.", job.gpus, split));
  if (job.global_batch == 0) job.global_batch = default_batch(job);
  return question;
}

std::vector<Finding> case_caveats(const TrainingCase& question, const Fields& fields) {
  const TrainingJob& job = question.job;
  std::vector<Finding> findings = model_caveats(job.model);
  if (!fields.has("global_batch"))
    findings.push_back(
        {.code = code::estimate::kBatchAssumed, .arguments{{"sequences", static_cast<double>(job.global_batch)}}});
  if (job.method != Method::kFull) findings.push_back({code::estimate::kLoraUnvalidated});
  check_number_format(*question.hardware.gpu, job.fp8 ? Precision::kFp8 : Precision::k16, findings);
  return findings;
}

InferenceCase parse_inference_case(const Fields& fields, const Catalog& catalog) {
  const ServiceSpec defaults;
  const std::string engine = fields.text("engine").value_or(defaults.engine);
  InferenceCase question{.hardware = read_hardware(fields, catalog),
                         .demand{{read_shape(fields),
                                  read_enum<Precision>(fields, "precision", precision_names()).value_or(Precision::k16),
                                  is_tuned_engine(engine)},
                                 fields.number("max_ttft_ms", 1, 1e8).value_or(defaults.max_ttft_ms) * kMillisecond,
                                 fields.number("max_tpot_ms", 0.1, 1e6).value_or(defaults.max_tpot_ms) * kMillisecond,
                                 1,
                                 Seconds(fields.number("pause_s", 0, 1e5).value_or(defaults.pause_s)),
                                 fields.number("input_tokens", 1, kLargest).value_or(defaults.input_tokens),
                                 fields.number("output_tokens", 1, kLargest).value_or(defaults.output_tokens)},
                         .gpus = fields.integer("gpus", 1, kMostServingGpus),
                         .tp = fields.integer("tp", 1, 64),
                         .pp = fields.integer("pp", 1, 64),
                         .concurrency = fields.number("concurrency", 1, kLargest),
                         .has_targets = fields.has("max_ttft_ms") || fields.has("max_tpot_ms") ||
                                        fields.has("pause_s") || fields.has("requests")};
  ServiceDemand& demand = question.demand;
  demand.users = question.concurrency.value_or(1);
  if (const int split = question.tp.value_or(1) * question.pp.value_or(1); question.gpus.value_or(split) % split != 0)
    fields.fail("gpus", fmt::format("this is not a multiple of tp x pp, which is {}. Change one of them.", split));
  const auto refuse = [&](std::initializer_list<const char*> names, const char* why) {
    for (const char* name : names) {
      if (fields.has(name)) fields.fail(name, why);
    }
  };
  if (question.has_targets) refuse({"tp", "pp"}, "this is chosen automatically when a service is sized. Leave it out.");
  if (const auto file = fields.text("requests")) {
    refuse({"concurrency", "pause_s", "input_tokens", "output_tokens"},
           "the request trace already determines this. Leave it out.");
    demand.requests = read_requests(*file, fields.number("request_factor", 0.001, 1000).value_or(1));
  } else {
    refuse({"request_factor"}, "there is no request trace to scale. Leave it out.");
    if (question.has_targets && !question.concurrency)
      fields.fail("concurrency", "sizing a service needs the peak number of concurrent users, or a request trace.");
  }
  return question;
}

std::vector<Finding> case_caveats(const InferenceCase& question, const Fields& fields) {
  const ServedModel& model = question.demand.model;
  const std::string engine = fields.text("engine").value_or(ServiceSpec{}.engine);
  std::vector<Finding> findings = model_caveats(model.shape);
  if (!model.tuned && !lowercase(engine).starts_with("vllm") && !lowercase(engine).starts_with("sglang"))
    findings.push_back({.code = code::estimate::kEngineUnvalidated, .arguments{{"engine", engine}}});
  if (model.precision >= Precision::kInt8) findings.push_back({code::estimate::kIntegerWeightsUnvalidated});
  check_number_format(*question.hardware.gpu, model.precision, findings);
  return findings;
}

}  // namespace rackcast
