#include "workloads/models/model_shape.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/json_field.hpp"
#include "hardware_db/support/text.hpp"
#include "resources/resources.hpp"

namespace rackcast {
namespace {

constexpr int kLargest = 10'000'000;
using Keys = std::initializer_list<std::string_view>;

void note_experts(ModelShape& model) {
  if (model.experts == 1) return;
  model.caveats.push_back(fmt::format(
      "This is a mixture of experts, and is only approximated: every layer holds {} experts and a token uses {}, "
      "routing is even, and there is no expert parallelism. No such model was among the measurements.",
      model.experts, model.active_experts));
}

ModelShape read_built_in(const JsonField& record) {
  const auto size = [&](std::string_view key) { return record.at(key).integer(1, kLargest); };
  ModelShape model{record.at("id").text(), record.at("name").text(), size("layers"), size("hidden"), size("heads"),
                   size("kv_heads"),       size("head_dim"),         size("ffn"),    size("vocab")};
  record.read("gated_mlp", model.gated_mlp);
  record.read("tied_embeddings", model.tied_embeddings);
  record.read("experts", model.experts, 1, kLargest);
  record.read("active_experts", model.active_experts, 1, kLargest);
  note_experts(model);
  return model;
}

/// Returns the first of `keys` that the config has. Model families use different names for the same setting.
std::optional<JsonField> first_of(const JsonField& config, Keys keys) {
  for (const std::string_view key : keys) {
    if (auto field = config.find(key)) return field;
  }
  return std::nullopt;
}

int size_or(const JsonField& config, Keys keys, int usual) {
  const auto field = first_of(config, keys);
  const int size = field ? field->integer(0, kLargest) : 0;
  return size > 0 ? size : usual;
}

int size_of(const JsonField& config, Keys keys) {
  const auto field = first_of(config, keys);
  if (!field)
    config.fail(fmt::format("the key \"{}\" is missing. Use the config.json of a language model.", *keys.begin()));
  return field->integer(1, kLargest);
}

void reject_unsupported_architectures(const JsonField& config) {
  const auto refuse = [](const std::optional<JsonField>& sign, const char* design) {
    if (!sign) return;
    sign->fail(
        fmt::format("{} is not modelled, and an estimate would be wrong. Describe a plain transformer of "
                    "similar size instead.",
                    design));
  };
  refuse(first_of(config, {"kv_lora_rank", "compress_ratios"}), "latent or compressed attention");
  refuse(first_of(config, {"hybrid_override_pattern", "layers_block_type", "linear_num_key_heads", "mamba_d_state",
                           "state_size"}),
         "a model with state-space or linear-attention layers");
  refuse(config.find("block_configs"), "a model whose layers differ in shape");
  if (size_or(config, {"interleave_moe_layer_step"}, 1) > 1 || size_or(config, {"decoder_sparse_step"}, 1) > 1)
    refuse(config, "a mixture of experts in only some of the layers");
  if (const auto both = config.find("is_encoder_decoder"); both && both->flag())
    refuse(both, "an encoder-decoder model");
}

void read_experts(const JsonField& config, ModelShape& model) {
  model.experts = size_or(config, {"num_local_experts", "num_experts", "n_routed_experts"}, 1);
  if (model.experts == 1) return;
  model.active_experts =
      std::min(model.experts, size_of(config, {"num_experts_per_tok", "num_experts_per_token", "top_k_experts"}));
  model.ffn = size_or(config, {"moe_intermediate_size"}, model.ffn);
  // Llama 4 always has one shared expert. Its config does not say so, but only it has intermediate_size_mlp.
  const int shared =
      size_or(config, {"n_shared_experts", "num_shared_experts"}, config.find("intermediate_size_mlp") ? 1 : 0);
  model.shared_ffn = size_or(config, {"shared_expert_intermediate_size"},
                             static_cast<int>(std::min<double>(kLargest, static_cast<double>(shared) * model.ffn)));
  note_experts(model);
}

}  // namespace

const Table<ModelShape>& built_in_models() {
  static const Table<ModelShape> models = [] {
    Table<ModelShape> table{"model"};
    for (const JsonField& record : JsonField::parse(resource("catalog/models.json"), "models.json").list("models"))
      table.records.push_back(read_built_in(record));
    return table;
  }();
  return models;
}

ModelShape parse_model_config(std::string_view text, const std::string& file) {
  const JsonField root = JsonField::parse(text, file);
  const JsonField config = root.find("text_config").value_or(root);
  reject_unsupported_architectures(config);
  ModelShape model{file, file, size_of(config, {"num_hidden_layers", "n_layer", "n_layers", "num_layers"}),
                   size_of(config, {"hidden_size", "n_embd", "n_embed", "d_model"}),
                   size_of(config, {"num_attention_heads", "n_head", "n_heads"})};
  bool multi_query = false;
  config.read("multi_query", multi_query);
  model.kv_heads = size_or(config, {"num_key_value_heads", "num_kv_heads"}, multi_query ? 1 : model.heads);
  model.head_dim = size_or(config, {"head_dim"}, std::max(1, model.hidden / model.heads));
  model.ffn = size_or(config, {"intermediate_size", "ffn_dim", "ffn_hidden_size", "n_inner"}, 4 * model.hidden);
  model.vocab = size_of(config, {"vocab_size"});

  std::string activation;
  std::string family;
  config.read("activation_function", activation);
  config.read("hidden_act", activation);
  config.read("model_type", family);
  const bool plain = activation.empty() ? !config.find("intermediate_size") : contains(lowercase(activation), "elu");
  model.gated_mlp = !plain || family.starts_with("gemma");  // Gemma uses a gated GELU
  // These families tie their embeddings by default, and a config omits the settings that have their default value.
  model.tied_embeddings =
      family.starts_with("gemma") || contains(" gpt2 gpt_bigcode opt bloom falcon mpt cohere ", ' ' + family + ' ');
  root.read("tie_word_embeddings", model.tied_embeddings);
  config.read("tie_word_embeddings", model.tied_embeddings);
  read_experts(config, model);
  bool slides = true;
  config.read("use_sliding_window", slides);
  if (slides && config.find("sliding_window"))
    model.caveats.emplace_back(
        "The model's sliding window attention is not modelled, so long contexts will cost less than is shown.");
  if (root.find("text_config")) model.caveats.emplace_back("Only the language part of this model is counted.");
  if (root.find("quantization_config"))
    model.caveats.emplace_back(
        "The quantisation settings in the file are ignored. The estimate uses the precision that you give.");
  return model;
}

bool is_model_file(const std::string& name) { return contains(name, "/") || name.ends_with(".json"); }

ModelShape load_model(const std::string& name) {
  if (!is_model_file(name)) return built_in_models().at(lowercase(name));
  std::filesystem::path file = name;
  if (std::error_code absent; std::filesystem::is_directory(file, absent)) file /= "config.json";
  return parse_model_config(decode_text(read_file(file)), file.string());
}

}  // namespace rackcast
