#pragma once

#include "simcore/scheduling/node_pool.hpp"
#include "simcore/scheduling/replay.hpp"

namespace rackcast {

/// Fills in a job's draw on the uplinks, and returns its crossing. Its ranks are taken to lie in no helpful order, so
/// each node on the smaller side of a leaf's boundary sends across it.
int place_on_leaves(const Problem& problem, const Request& way, const std::vector<Slice>& slices, UplinkUse& uplinks);

/// What a job takes with no other job in its way.
struct JobRun {
  Seconds solo;  ///< had no node failed
  Seconds lost;  ///< to work done again, and to restarts
  std::size_t failures = 0;
};

/// A job draws the same random numbers on every candidate. Throws std::runtime_error where it could never end.
[[nodiscard]] JobRun run_of(const Problem& problem, JobIndex job, const Request& way, int crossing);

}  // namespace rackcast
