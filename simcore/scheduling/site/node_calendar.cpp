#include "simcore/scheduling/site/node_calendar.hpp"

#include <algorithm>
#include <ranges>

#include "simcore/scheduling/job_run.hpp"

namespace rackcast {

NodeCalendar::NodeCalendar(const Problem& problem) : problem_(problem), upcoming_(problem.outages) {
  if (!upcoming_.empty()) begins_.resize(problem.nodes.size());
  for (const Outage& outage : std::views::reverse(upcoming_)) {
    for (std::size_t node = 0; node < begins_.size() && outage.notice != Notice::kNone; ++node) {
      if (!outage.spared.has(node)) begins_[node][static_cast<std::size_t>(outage.notice)].push_back(outage.begin);
    }
  }
  for (const Outage& outage : upcoming_) {
    if (outage.is_announced()) announced_.push_back(&outage);
  }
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
  std::erase_if(announced_, [&](const Outage* earlier) { return earlier->end <= outage.begin; });
  for (std::size_t node = 0; node < begins_.size() && outage.notice != Notice::kNone; ++node) {
    if (!outage.spared.has(node)) begins_[node][static_cast<std::size_t>(outage.notice)].pop_back();
  }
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

void NodeCalendar::keep_open(NodeSet& nodes, Seconds now, Seconds time_limit, Seconds run_time,
                             bool has_reservation) const {
  const Seconds deadline = now + std::min(time_limit, problem_.longest_notice);
  // A log shows a drain from when the node was empty. It was ordered while the last job ran, on average halfway
  // through.
  const std::array needed_until{deadline, has_reservation ? now : deadline,
                                now + std::min(2 * run_time, problem_.longest_notice)};
  if (next_outage() >= std::ranges::max(needed_until)) return;
  nodes.keep_if([&](std::size_t node) {
    return std::ranges::equal(begins_[node], needed_until, [](const std::vector<Seconds>& begins, Seconds until) {
      return begins.empty() || begins.back() >= until;
    });
  });
}

bool NodeCalendar::keep_unreserved(NodeSet& nodes, Seconds now, Seconds time_limit) const {
  bool removed = false;
  for (const Outage* outage : announced_) {
    if (outage->begin > now && outage->begin >= now + std::min(time_limit, problem_.longest_notice)) break;
    removed |= outage->end > now && nodes.keep(outage->spared);
  }
  return removed;
}

}  // namespace rackcast
