#include "simcore/scheduling/job_run.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace rackcast {
namespace {

/// Returns a job's speed with that many crossing flows, relative to the speed that `Request::traffic` is for.
double speed_at(const Request& option, int crossing) {
  return option.paces.empty() ? 1 : option.time_scale / option.paces[static_cast<std::size_t>(crossing)].time_scale;
}

/// Fills in the leaves and the rate of a flow, and returns the most flows that leave any one leaf.
int load_uplinks(const Problem& problem, const Request& option, const std::vector<Slice>& slices, UplinkUse& uplinks) {
  const BytesPerSecond storage_per_gpu = option.traffic.storage_on_uplinks;
  if (option.paces.empty() && storage_per_gpu == BytesPerSecond{}) return 0;
  auto& leaves = uplinks.leaves;
  for (const Slice& slice : slices) {
    // A node is most often under the same leaf as the one before it.
    const std::uint32_t index = problem.leaf_of_node[slice.node];
    const auto found = std::ranges::find(leaves.rbegin(), leaves.rend(), index, &UplinkUse::Leaf::index);
    UplinkUse::Leaf& leaf = found != leaves.rend() ? *found : leaves.emplace_back(UplinkUse::Leaf{index});
    ++leaf.nodes;
    leaf.storage += slice.size.gpus() * storage_per_gpu;
  }
  if (option.paces.empty()) return 0;
  const auto flows_of = [&](const UplinkUse::Leaf& leaf) {
    return std::min(leaf.nodes, static_cast<int>(slices.size()) - leaf.nodes);
  };
  int crossing = 0;
  for (const UplinkUse::Leaf& leaf : leaves) crossing = std::max(crossing, flows_of(leaf));
  crossing = std::min(crossing, static_cast<int>(option.paces.size()) - 1);
  if (crossing > 0) uplinks.per_flow = option.paces[static_cast<std::size_t>(crossing)].per_flow;
  const bool has_flows = uplinks.per_flow > BytesPerSecond{};
  if (!has_flows && storage_per_gpu == BytesPerSecond{}) leaves.clear();
  for (UplinkUse::Leaf& leaf : leaves) {
    leaf.flows = has_flows ? flows_of(leaf) : 0;
    leaf.storage = leaf.storage * speed_at(option, crossing);
  }
  return crossing;
}

void load_nodes(const LinkTraffic& traffic, BytesPerSecond collectives, double speed, const std::vector<Slice>& slices,
                std::vector<UplinkUse::Node>& nodes) {
  if (collectives + traffic.storage_on_nics + traffic.storage_on_port == BytesPerSecond{}) return;
  for (const Slice& slice : slices) {
    if (slice.size.gpu == 0) continue;
    const double readers = slice.size.gpus() * speed;
    nodes.push_back({slice.node, static_cast<std::int32_t>(slice.size.gpu),
                     collectives + readers * traffic.storage_on_nics, readers * traffic.storage_on_port});
  }
}

}  // namespace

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
  uplinks.leaves.clear();
  uplinks.nodes.clear();
  if (option.paces.empty() && option.traffic == LinkTraffic{}) return 0;
  uplinks.gpus = option.total.gpus();
  uplinks.per_flow = {};
  const int crossing = load_uplinks(problem, option, slices, uplinks);
  load_nodes(
      option.traffic,
      option.paces.empty() ? option.traffic.collectives : option.paces[static_cast<std::size_t>(crossing)].per_node,
      speed_at(option, crossing), slices, uplinks.nodes);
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
