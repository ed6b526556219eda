#pragma once

#include "simcore/scheduling/problem.hpp"
#include "simcore/simulator.hpp"

namespace rackcast {

struct Replayed {
  std::vector<Outcome> outcomes;
  Seconds lost_on_uplinks;
};

/// Replays the problem, unless `folder` holds the outcome of the very same one. What is kept there goes by a digest of
/// all that a replay reads, so prices count only under a cap on bursting. A folder that cannot be written to, or a
/// damaged file in it, costs time and nothing else.
[[nodiscard]] Replayed replay_once(const Problem& problem, const Platform& platform, Engine& engine,
                                   const Progress& progress, const std::optional<std::filesystem::path>& folder);

}  // namespace rackcast
