#include "simcore/scheduling/site/node_calendar.hpp"

#include <algorithm>

#include "simcore/scheduling/job_run.hpp"

namespace rackcast {

NodeCalendar::NodeCalendar(const Problem& problem) : problem_(problem), upcoming_(problem.outages) {
  if (!problem.failures || !problem.failures->take_nodes_down()) return;
  for (std::uint32_t node = 0; node < problem.nodes.size(); ++node) {
    random_.push_back(problem.failures->seed << 32U | node);
    draw_failure(node, {});
  }
}

void NodeCalendar::draw_failure(std::uint32_t node, Seconds after) {
  failures_.emplace(after + time_to_failure(problem_.failures.value_or(Failures{}).per_node_second, random_[node]),
                    node);
}

const Outage& NodeCalendar::begin_outage() {
  const Outage& outage = upcoming_.front();
  upcoming_ = upcoming_.subspan(1);
  std::erase_if(reserved_, [&](const Outage* earlier) { return earlier->end <= outage.begin; });
  if (outage.is_announced) reserved_.push_back(&outage);
  return outage;
}

std::uint32_t NodeCalendar::take_failure() {
  const auto [time, node] = failures_.top();
  failures_.pop();
  draw_failure(node, time + problem_.failures.value_or(Failures{}).repair);
  return node;
}

void NodeCalendar::skip_failures(Seconds now) {
  while (next_failure() <= now) {
    const std::uint32_t node = failures_.top().second;
    failures_.pop();
    draw_failure(node, now);
  }
}

bool NodeCalendar::keep_open(NodeSet& nodes, Seconds now, Seconds time_limit, Seconds run_time) const {
  // A log shows a drain from when the node was empty. It was ordered while the last job ran, on average halfway
  // through.
  const Seconds drain_notice = std::min(2 * run_time, problem_.longest_notice);
  const Seconds limit = std::min(time_limit, problem_.longest_notice);
  bool removed = false;
  for (const Outage& outage : upcoming_) {
    if (outage.begin >= now + std::max(limit, drain_notice)) break;
    if (outage.begin < now + (outage.is_announced ? limit : drain_notice)) removed |= nodes.keep(outage.spared);
  }
  return removed;
}

bool NodeCalendar::keep_unreserved(NodeSet& nodes, Seconds now, Seconds time_limit) const {
  bool removed = false;
  for (const Outage* outage : reserved_) removed |= outage->end > now && nodes.keep(outage->spared);
  for (const Outage& outage : upcoming_) {
    if (outage.begin >= now + std::min(time_limit, problem_.longest_notice)) break;
    removed |= outage.is_announced && nodes.keep(outage.spared);
  }
  return removed;
}

}  // namespace rackcast
