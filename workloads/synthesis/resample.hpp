#pragma once

#include "workloads/trace.hpp"

namespace rackcast {

/// Scales demand by `factor` over the same span, without squeezing time. Growth keeps every job and adds new users,
/// each repeating some weeks of a real user a whole number of weeks apart, so bursts and the weekly rhythm survive.
/// A factor below 1 drops weeks of users. Throws InputError where the result would hold too many jobs.
void resample(Trace& trace, double factor, int seed);

/// Another year like this one: as many weeks of users as it has, drawn from them with replacement. A week that is drawn
/// again goes to a new user, as in `resample`. Those with the first and the last job stay, which keeps the span.
void redraw(Trace& trace, std::uint64_t seed);

}  // namespace rackcast
