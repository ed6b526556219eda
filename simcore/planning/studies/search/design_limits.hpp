#pragma once

#include "simcore/planning/studies/search/sketch.hpp"

namespace rackcast {

/// The limits that a design must meet. A limit that is unset does not apply.
struct DesignLimits {
  std::optional<double> budget, kw, racks, vram_gb, wait_s;
  std::optional<double> shortfall;  ///< the most by which purchases may exceed the plan's `budgets`
  bool has_targets = false;         ///< the plan's `targets` apply
  /// `budget` has to pay for later purchases too. The plan limits only year 1 by it, but a search that took later money
  /// to be unlimited would put off whatever does not fit.
  bool budget_covers_all_years = true;

  [[nodiscard]] static DesignLimits of(const Plan& plan);
  /// Returns what a design takes from `budget`.
  [[nodiscard]] double spent_by(const Sketch& sketch) const {
    return sketch.due + (budget_covers_all_years ? sketch.later_due : 0);
  }
  /// Returns whether a sketch meets every limit but those on queue waits, which need a replay.
  [[nodiscard]] bool admits(const Sketch& sketch) const;
};

/// Returns whether a design may have enough capacity in every year to be worth a replay. With a burst rule, any
/// capacity may be enough.
[[nodiscard]] bool could_carry(const Candidate& candidate, const Sketch& sketch);

}  // namespace rackcast
