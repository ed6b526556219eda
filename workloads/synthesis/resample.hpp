#pragma once

#include "workloads/trace.hpp"

namespace rackcast {

/// Scales demand by `factor` while keeping the trace's span and run times. A factor above 1 keeps every job and adds
/// users, who each repeat some weeks of a real user, shifted by whole weeks; this preserves bursts and the weekly
/// pattern. A factor below 1 drops whole weeks of single users. Throws InputError if the result would have too many
/// jobs, or none.
void resample(Trace& trace, double factor, int seed);

/// Returns what `resample` would make of the trace. It is faster than resampling a copy.
[[nodiscard]] Trace resampled(const Trace& trace, double factor, int seed);

/// Replaces the trace with a block bootstrap sample of itself, where a block is one user's jobs in one week. A block
/// that is drawn more than once goes to a new user, as in `resample`. The blocks with the first and last job are always
/// kept, so the span does not change.
void redraw(Trace& trace, std::uint64_t seed);

/// Returns what `redraw` would make of the trace.
[[nodiscard]] Trace redrawn(const Trace& trace, std::uint64_t seed);

}  // namespace rackcast
