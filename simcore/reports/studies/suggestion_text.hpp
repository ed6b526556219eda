#pragma once

#include "hardware_db/support/text_table.hpp"
#include "simcore/planning/studies/suggestions.hpp"

namespace rackcast {

/// A first plan with its suggestions in words, as `rackcast start --json` prints it.
struct FirstPlan {
  Plan plan;
  bool feasible = false;  ///< at least one suggestion meets every limit
  std::vector<std::string> advice;
  std::string class_notice;      ///< says which job classes were taken from the trace; empty if none were
  std::string precision_notice;  ///< says that the services were changed to FP8, or what FP8 would save; may be empty
};

/// Says which wait target applies to a plan that states none, and what today's wait is if it comes from that.
[[nodiscard]] std::string describe_default_wait(const DefaultWait& wait);

/// Says what the search assumed, which suggestions break a limit and why, and which limit to relax if all of them do.
[[nodiscard]] FirstPlan describe_suggestions(const Suggestions& suggestions);

/// Tabulates the suggestions after the baseline, with a row for each. Their names are too long for a cell, so the rows
/// are numbered in the order of `Suggestions::designs`.
[[nodiscard]] TextTable suggestion_table(const Suggestions& suggestions);

/// Says why a server's empty slots are not filled later, if a candidate does that and the best one does not. Costs are
/// compared only between servers with the same GPU and the same kind of prices. Returns an empty string otherwise.
[[nodiscard]] std::string describe_later_gpus(const Comparison& comparison);

[[nodiscard]] std::string first_plan_text(const FirstPlan& first);
/// Throws std::exception for text that `first_plan_text` did not write.
[[nodiscard]] FirstPlan parse_first_plan(std::string_view text, const Catalog& catalog);

}  // namespace rackcast
