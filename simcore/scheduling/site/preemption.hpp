#pragma once

#include <vector>

#include "simcore/scheduling/node_pool.hpp"

namespace rackcast {

/// Says which jobs may preempt which, and how. Owners that may preempt the same jobs share a view of the nodes, in
/// which the resources of those jobs count as free. View 0 is that of the owners who preempt nobody. Jobs
/// with a reservation neither preempt nor are preempted, and have a view in which reserved nodes are free.
class PreemptionRules {
 public:
  /// What happens to an owner's job when it is preempted.
  struct Treatment {
    PreemptMode mode = PreemptMode::kOff;
    Seconds grace_time, exempt_time;
    double rank = 0;  ///< the lowest is preempted first
    int depth = 0;    ///< the length of the longest chain of QoS that preempt one another down to this one
  };

  explicit PreemptionRules(const Problem& problem);

  [[nodiscard]] std::size_t views() const { return victims_.size(); }
  [[nodiscard]] std::uint32_t view_of(std::uint32_t owner) const { return views_[owner]; }
  /// Returns the view of the jobs that have a reservation, or 0 if there are none.
  [[nodiscard]] std::uint32_t reservation_view() const { return reservation_view_; }
  [[nodiscard]] bool preempts(std::uint32_t view, std::uint32_t owner) const { return victims_[view][owner]; }
  [[nodiscard]] const Treatment& treatment_of(std::uint32_t owner) const { return treatments_[owner]; }
  /// Returns the part of an allocation that a preempted job keeps. As in Slurm, a suspended job gives up only its
  /// cores.
  [[nodiscard]] Resources kept_of(const Resources& size, std::uint32_t owner) const {
    return treatments_[owner].mode == PreemptMode::kSuspend ? Resources{size.gpu, 0, size.memory_mib} : Resources{};
  }

 private:
  void find_victims(const Problem& problem, PreemptBy by);

  std::uint32_t reservation_view_ = 0;
  std::vector<Treatment> treatments_;       // by owner
  std::vector<std::uint32_t> views_;        // by owner
  std::vector<std::vector<bool>> victims_;  // by view and owner
};

/// A running job that could be preempted.
struct Preemptible {
  std::uint32_t ticket = 0;
  std::vector<Slice> freed;  ///< what preempting it would free on the nodes that the preemptor may use
};

/// Chooses the jobs to preempt as Slurm's cons_tres does, and returns their tickets. It removes `candidates` in their
/// order until the request fits, and then twice more, each time beginning with those on the nodes that it found.
/// The jobs in `leaving` have been preempted already. Returns nothing if the request cannot fit on `allowed`.
[[nodiscard]] std::optional<std::vector<std::uint32_t>> choose_victims(const Piece& piece, const Request& request,
                                                                       const NodeSet& allowed, NodePool& nodes,
                                                                       const std::vector<Preemptible>& leaving,
                                                                       std::vector<Preemptible> candidates);

}  // namespace rackcast
