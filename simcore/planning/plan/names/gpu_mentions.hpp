#pragma once

#include "hardware_db/cluster/cluster.hpp"

// Finds the GPU models and counts in a name that a person wrote, such as "16 H200 and two RTX PRO nodes".
namespace rackcast::names {

/// A stretch of a name, in bytes.
struct Span {
  std::size_t begin = 0, end = 0;
};

struct WrittenCount {
  Span span;
  int value = 0;
};

/// One place where a name speaks of a GPU model that the candidate has.
struct GpuMention {
  Span model;
  std::vector<std::size_t> groups;  ///< the node groups whose model fits the words
  bool names_variant = false;       ///< as "H100 NVL" does, and "H100" does not
  std::optional<WrittenCount> gpus, nodes, gpus_per_node;
  bool is_clear = false;  ///< the count cannot belong to the word before it, as it does in "Option 2 H100"

  [[nodiscard]] std::size_t begin() const;
};

[[nodiscard]] std::vector<GpuMention> find_gpu_mentions(const std::string& name,
                                                        const std::vector<NodeGroupSpec>& groups);
/// Writes a count in the style of `old`: in digits or as a word.
[[nodiscard]] std::string count_like(std::string_view old, int count);
/// Writes a GPU model in the style of a mention: as its id, with its variant, or by its family alone.
[[nodiscard]] std::string model_like(std::string_view old, bool names_variant, const std::string& gpu);

}  // namespace rackcast::names
