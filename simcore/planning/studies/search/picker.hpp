#pragma once

#include <optional>
#include <vector>

#include "simcore/planning/studies/search/design_space.hpp"

namespace rackcast {

/// Where a design stands. Less is better but for its capacity.
struct Standing {
  double cost = 0, wait_s = 0, capacity = 0;

  [[nodiscard]] bool is_as_good_as(const Standing& other) const {
    return cost <= other.cost && wait_s <= other.wait_s && capacity >= other.capacity;
  }
};

struct Prospect {
  const SketchedDesign* design = nullptr;
  Standing standing;  ///< with no wait until it is replayed
  bool is_replayed = false;
  bool is_sound = true;
};

/// The prospects whose replay should add most to the front and to its two ends. A design's wait is guessed from those
/// of similar ones, and each choice is taken as known when making the next, which spreads them out.
[[nodiscard]] std::vector<std::size_t> pick(const std::vector<Prospect>& prospects, std::size_t count,
                                            std::optional<double> wait_target_s, bool only_cheapest);

}  // namespace rackcast
