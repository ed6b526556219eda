#pragma once

#include <array>
#include <queue>
#include <span>

#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// Steps through the times at which nodes go out of service: the problem's outages, and random failures.
class NodeCalendar {
 public:
  explicit NodeCalendar(const Problem& problem);

  [[nodiscard]] Seconds next_outage() const { return upcoming_.empty() ? kNever : upcoming_.front().begin; }
  /// Returns the next outage, which has now begun.
  const Outage& begin_outage();
  [[nodiscard]] Seconds next_failure() const { return failures_.empty() ? kNever : failures_.top().first; }
  /// Returns the node of the next failure, and draws that node's following one.
  std::uint32_t take_failure();
  /// Drops the failures up to now.
  void skip_failures(Seconds now);

  /// Lists the outages that have not begun, earliest first.
  [[nodiscard]] std::span<const Outage> upcoming() const { return upcoming_; }
  /// Removes the nodes on which a job may not start now: those that are reserved for others before its time limit has
  /// passed, and those that are draining.
  void keep_open(NodeSet& nodes, Seconds now, Seconds time_limit, Seconds run_time, bool has_reservation) const;
  /// Removes the nodes that are reserved at any time from now until the time limit. Returns whether there were any.
  bool keep_unreserved(NodeSet& nodes, Seconds now, Seconds time_limit) const;

 private:
  void draw_failure(std::uint32_t node, Seconds after);

  using Failure = std::pair<Seconds, std::uint32_t>;

  const Problem& problem_;
  std::span<const Outage> upcoming_;
  std::vector<const Outage*> announced_;                     // those that may not have ended, earliest first
  std::vector<std::array<std::vector<Seconds>, 3>> begins_;  // by node and notice, the next one last
  std::priority_queue<Failure, std::vector<Failure>, std::greater<>> failures_;
  std::vector<std::uint64_t> random_;  // by node, so that a node fails at the same times on every candidate
};

}  // namespace rackcast
