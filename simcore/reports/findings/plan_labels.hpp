#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hardware_db/support/fields/field.hpp"

// Names the keys of a plan by the labels of its forms, which the field tables hold.
namespace rackcast {

/// The names that a user has given to the items of a plan, in the plan's order.
struct ItemNames {
  std::vector<std::string> candidates, services;
};

/// One key of a path such as "candidates[0].nodes[1].count".
struct PathStep {
  const Field* field = nullptr;
  std::optional<std::size_t> index;
  std::string entry;  ///< the name that follows a map's key
};

/// Finds the fields along a path, which starts at the plan or else within a candidate. Returns no steps unless every
/// key exists.
[[nodiscard]] std::vector<PathStep> steps_of_path(std::string_view path);

/// Returns the first field of a plan that has this key, or null. Slurm's timers are left out, since their keys are
/// Slurm's own names.
[[nodiscard]] const Field* field_with_key(std::string_view key);

/// Names a place for the start of a message, as in: Candidate "A", node group 1, Nodes.
[[nodiscard]] std::string place_label(const std::vector<PathStep>& steps, const ItemNames& names);

/// Names a field for use within a sentence, as in: "GPU" under Recorded hardware.
[[nodiscard]] std::string field_label(const std::vector<PathStep>& steps, const ItemNames& names);

}  // namespace rackcast
