#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hardware_db/catalog/catalog.hpp"

namespace rackcast {

/// The dimensions of a decoder-only transformer that determine its speed and memory use.
struct ModelShape {
  std::string id, name;
  int layers = 1, hidden = 1, heads = 1, kv_heads = 1, head_dim = 1;
  int ffn = 1;  ///< the MLP's intermediate size; per expert in a mixture of experts
  int vocab = 1;
  bool gated_mlp = true;                ///< the MLP has a gate matrix, as SwiGLU does
  bool tied_embeddings = false;         ///< the input embedding and the output head share their weights
  int experts = 1, active_experts = 1;  ///< per layer, and how many of them each token uses
  int shared_ffn = 0;                   ///< the total intermediate size of the shared experts, which every token uses
  std::vector<std::string> caveats;     ///< features of the real model that these dimensions leave out

  [[nodiscard]] double query_width() const { return static_cast<double>(heads) * head_dim; }
  [[nodiscard]] double kv_width() const { return static_cast<double>(kv_heads) * head_dim; }
  [[nodiscard]] double mlp_matrices() const { return gated_mlp ? 3 : 2; }
  /// Returns the total intermediate size of the MLPs that one token passes through.
  [[nodiscard]] double active_ffn() const { return static_cast<double>(active_experts) * ffn + shared_ffn; }
  /// Returns the number of parameters in one layer, counting `with_experts` of its routed experts.
  [[nodiscard]] double layer_weights(double with_experts) const {
    return hidden * (2 * query_width() + 2 * kv_width() + mlp_matrices() * (with_experts * ffn + shared_ffn));
  }
  /// Returns the number of parameters in the output head.
  [[nodiscard]] double head_weights() const { return static_cast<double>(hidden) * vocab; }
  [[nodiscard]] double embedding_weights() const { return (tied_embeddings ? 1 : 2) * head_weights(); }
  /// Returns the total number of parameters.
  [[nodiscard]] double weights() const { return layers * layer_weights(experts) + embedding_weights(); }
};

/// Returns the models in resources/catalog/models.json.
[[nodiscard]] const Table<ModelShape>& built_in_models();

/// Parses the text of a Hugging Face config.json. `file` names it in messages. Throws InputError if it is invalid, or
/// describes an architecture that the performance models do not cover.
[[nodiscard]] ModelShape parse_model_config(std::string_view text, const std::string& file);

/// Returns whether `name` is the path of a config.json or of its folder, and not the id of a built-in model.
[[nodiscard]] bool is_model_file(const std::string& name);

/// Loads a model from a built-in id, a config.json, or a folder that holds one. Throws InputError.
[[nodiscard]] ModelShape load_model(const std::string& name);

}  // namespace rackcast
