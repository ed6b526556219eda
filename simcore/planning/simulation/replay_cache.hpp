#pragma once

#include "simcore/scheduling/problem.hpp"
#include "simcore/simulator.hpp"

namespace rackcast {

struct Replayed {
  std::vector<Outcome> outcomes;
  Seconds lost_on_uplinks;
  std::vector<Segment> segments;
};

/// Replays the problem, or loads the outcome of an identical replay from the cache in `folder`. The cache key is a hash
/// of all that a replay reads, so prices affect it only when bursting has a monthly cap or jobs wait for others. A
/// read-only folder or a damaged file only costs time.
[[nodiscard]] Replayed replay_once(const Problem& problem, const Platform& platform, Engine& engine,
                                   const Progress& progress, const std::optional<std::filesystem::path>& folder);

}  // namespace rackcast
