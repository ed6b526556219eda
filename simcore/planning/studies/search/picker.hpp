#pragma once

#include <optional>
#include <vector>

#include "simcore/planning/studies/search/design_space.hpp"
#include "simcore/planning/studies/search/period_model.hpp"

namespace rackcast {

/// The three objectives of the search. Lower cost, a lower P95 wait and higher capacity are better.
struct Standing {
  double cost = 0, wait_s = 0, capacity = 0;

  [[nodiscard]] bool is_as_good_as(const Standing& other) const {
    return cost <= other.cost && wait_s <= other.wait_s && capacity >= other.capacity;
  }
};

/// A design that the search may replay, or already has.
struct Prospect {
  const SketchedDesign* design = nullptr;
  Standing standing;  ///< its wait is zero until it is replayed
  bool is_replayed = false;
  bool is_sound = true;            ///< the replay showed that it runs all the work
  std::optional<Outlook> outlook;  ///< if set, it replaces the interpolation, and `standing` has the predicted wait
};

/// Returns the indices of up to `count` prospects whose replay should improve the Pareto front the most. The wait of
/// one without an outlook is interpolated from similar designs. Each pick counts as known for the next one, which
/// spreads the picks out.
[[nodiscard]] std::vector<std::size_t> pick(const std::vector<Prospect>& prospects, std::size_t count,
                                            std::optional<double> wait_target_s, bool only_cheapest);

}  // namespace rackcast
