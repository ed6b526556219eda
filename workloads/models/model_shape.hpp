#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hardware_db/catalog/catalog.hpp"

namespace rackcast {

/// A decoder-only transformer, as far as its speed and memory depend on it.
struct ModelShape {
  std::string id, name;
  int layers = 1, hidden = 1, heads = 1, kv_heads = 1, head_dim = 1;
  int ffn = 1;  ///< of one expert, in a mixture of experts
  int vocab = 1;
  bool gated_mlp = true;
  bool tied_embeddings = false;
  int experts = 1, active_experts = 1;
  int shared_ffn = 0;                ///< of the experts that every token passes through
  std::vector<std::string> caveats;  ///< what of the real model this leaves out

  [[nodiscard]] double query_width() const { return static_cast<double>(heads) * head_dim; }
  [[nodiscard]] double kv_width() const { return static_cast<double>(kv_heads) * head_dim; }
  [[nodiscard]] double mlp_matrices() const { return gated_mlp ? 3 : 2; }
  /// The width of the MLPs that one token passes through.
  [[nodiscard]] double active_ffn() const { return static_cast<double>(active_experts) * ffn + shared_ffn; }
  /// The weights of one layer with so many of its experts.
  [[nodiscard]] double layer_weights(double with_experts) const {
    return hidden * (2 * query_width() + 2 * kv_width() + mlp_matrices() * (with_experts * ffn + shared_ffn));
  }
  [[nodiscard]] double head_weights() const { return static_cast<double>(hidden) * vocab; }
  [[nodiscard]] double embedding_weights() const { return (tied_embeddings ? 1 : 2) * head_weights(); }
  [[nodiscard]] double weights() const { return layers * layer_weights(experts) + embedding_weights(); }
};

[[nodiscard]] const Table<ModelShape>& built_in_models();

/// From the text of a Hugging Face config.json. Throws InputError, also for a design that the models do not cover.
[[nodiscard]] ModelShape parse_model_config(std::string_view text, const std::string& file);

/// True for what names a config.json or its folder, as against a built-in model.
[[nodiscard]] bool is_model_file(const std::string& name);

/// A built-in model, a config.json or the folder of one. Throws InputError.
[[nodiscard]] ModelShape load_model(const std::string& name);

}  // namespace rackcast
