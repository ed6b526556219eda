#include "simcore/scheduling/job_run.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace rackcast {
// The numbers come from SplitMix64. Seeding `Random` for each of a million jobs would take longer than the replay.
Seconds time_to_failure(double per_second, std::uint64_t& state) {
  std::uint64_t bits = state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  const double uniform = static_cast<double>((bits ^ (bits >> 31U)) >> 11U) * 0x1p-53;
  return Seconds(-std::log(1 - uniform) / per_second);
}

void refuse_endless_job() {
  throw std::runtime_error(
      "a job fails so often that it never ends; lower the failure rate, or give its class checkpoints");
}

int place_on_leaves(const Problem& problem, const Request& option, const std::vector<Slice>& slices,
                    UplinkUse& uplinks) {
  auto& leaves = uplinks.leaves;
  leaves.clear();
  if (option.paces.empty()) return 0;
  for (const Slice& slice : slices) {
    const std::uint32_t index = problem.leaf_of_node[slice.node];
    auto leaf = std::ranges::find(leaves, index, &UplinkUse::Leaf::index);
    if (leaf == leaves.end()) leaf = leaves.insert(leaf, {index, 0});
    ++leaf->flows;
  }
  int crossing = 0;
  for (UplinkUse::Leaf& leaf : leaves) {
    leaf.flows = std::min(leaf.flows, static_cast<int>(slices.size()) - leaf.flows);
    crossing = std::max(crossing, leaf.flows);
  }
  crossing = std::min(crossing, static_cast<int>(option.paces.size()) - 1);
  uplinks.per_flow = option.paces[static_cast<std::size_t>(crossing)].per_flow;
  uplinks.gpus = option.total.gpus();
  if (crossing == 0 || uplinks.per_flow == BytesPerSecond{}) leaves.clear();
  return crossing;
}

JobRun run_of(const Problem& problem, JobIndex job, const Request& option, int crossing) {
  const double scale =
      option.paces.empty() ? option.time_scale : option.paces[static_cast<std::size_t>(crossing)].time_scale;
  JobRun run{problem.jobs[job].runtime * scale};
  if (!problem.failures || problem.failures->per_node_second == 0 || problem.failures->take_nodes_down()) return run;

  const Failures& failures = *problem.failures;
  const double rate = failures.per_node_second * static_cast<double>(option.pieces);
  std::uint64_t state = failures.seed << 32U | problem.jobs[job].source;
  for (Seconds left = run.solo; run.failures < kMostFailures; ++run.failures) {
    const Seconds until_failure = time_to_failure(rate, state);
    if (until_failure >= left) return run;
    const Seconds unsaved(std::fmod(until_failure.value(), option.checkpoint_interval.value()));
    left -= until_failure - unsaved;
    run.lost += unsaved + failures.restart;
  }
  refuse_endless_job();
}

}  // namespace rackcast
