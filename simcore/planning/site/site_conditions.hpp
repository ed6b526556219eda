#pragma once

#include "simcore/planning/plan/plan.hpp"
#include "simcore/scheduling/problem.hpp"

// What a site does to its jobs besides ordering them: the times at which nodes are out of service, and preemption.
namespace rackcast {

namespace code {
/// The trace shows preemptions for which the scheduler has no rules, so some are assumed. Arguments: by ("qos" or
/// "partition"), names (of those that are preempted).
inline constexpr const char* kPreemptionAssumed = "preemption-assumed";
/// The trace shows preemptions that the replay does not repeat. Arguments: preemptions, gpu_hours (lost to them).
inline constexpr const char* kPreemptionNotReplayed = "preemption-not-replayed";
/// None of the stated or recorded outages falls within the trace. Argument: outages.
inline constexpr const char* kOutagesOutsideTrace = "outages-outside-trace";
/// Over 5% of the GPU-hours are preemptible, and none is filler. Arguments: by, names, share.
inline constexpr const char* kPreemptibleWork = "preemptible-work";
/// Filler is left out. Arguments: gpu_hours (a year), share.
inline constexpr const char* kFillerLeftOut = "filler-left-out";
/// Nothing preempts some of the filler. Arguments: by, names.
inline constexpr const char* kFillerCannotYield = "filler-cannot-yield";
/// Jobs wait for others, which adds to their wait from submission. Argument: share (of the jobs).
inline constexpr const char* kWaitsIncludePredecessors = "waits-include-predecessors";
}  // namespace code

/// Reads the Slurm folder, if any, into `spec`, and completes its rules for preemption from the trace. Returns the
/// site. Throws InputError.
SlurmSite resolve_site_conditions(SchedulerSpec& spec, const Trace& trace, std::vector<Finding>& findings);

/// Puts the outages of the cluster that recorded the trace on the problem's calendar. `site_nodes` gives each of its
/// nodes' index in the Slurm site, and is empty if it has other nodes.
void add_recorded_outages(const SchedulerSpec& spec, const Trace& trace, const std::vector<std::size_t>& site_nodes,
                          Problem& problem);

/// Gives a future cluster the same outages, each on the same share of its nodes. Regular maintenance takes the place of
/// recorded maintenance, and failures with repairs that of recorded drains.
void add_expected_outages(const SchedulerSpec& spec, const Trace& trace, Seconds span, Problem& problem);

/// Returns the share of node time within `span` that outages and repairs take. A reservation whose jobs are
/// replayed does not count.
[[nodiscard]] double share_out_of_service(const Problem& problem, Seconds span);

}  // namespace rackcast
