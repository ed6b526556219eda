#pragma once

// Sums a comparison up for one screen: a short verdict, a row for each option, and four key figures.

#include <optional>
#include <string>
#include <vector>

#include "hardware_db/support/text_table.hpp"
#include "simcore/planning/results/result.hpp"

namespace rackcast {

/// One option of a verdict. The pointers lead into the comparison.
struct OptionSummary {
  VerdictOption option;
  std::string label;
  std::string obstacle;                          ///< what rules it out, in a few words; empty if it is feasible
  bool is_winner = false;                        ///< in a close call, both the leader and its rival are
  std::optional<std::size_t> candidate;          ///< an index into the comparison's candidates
  const CandidateResult* fleet = nullptr;        ///< the hardware that it runs; null if there is none
  const std::vector<CostItem>* items = nullptr;  ///< null for an API, whose cost is spread evenly over the years
  std::string wait;                              ///< the 95th percentile in the worst year
  bool misses_wait = false, exceeds_power = false, exceeds_budget = false;

  /// Returns whether `other` is this option in another result of the same plan, in which a candidate may be renamed.
  [[nodiscard]] bool is_same(const OptionSummary& other) const {
    return candidate == other.candidate && (candidate || option.action == other.option.action);
  }
};

/// Lists the options in the verdict's order. A candidate whose simulation failed comes last, with no cost.
[[nodiscard]] std::vector<OptionSummary> summarise_options(const Comparison& comparison);

/// Names a verdict in a few words, such as "Too close to call".
[[nodiscard]] std::string verdict_word(Advice action);

struct ShortVerdict {
  std::string headline;  ///< what to do, without figures
  std::string reason;    ///< a sentence or two
  std::string steps;     ///< the orders and retirements of the best fleet; empty if the verdict buys nothing
};

[[nodiscard]] ShortVerdict short_verdict(const Comparison& comparison);

/// Writes an amount with three significant digits and no currency, such as "2.07M" or "658k".
[[nodiscard]] std::string short_amount(double amount);

struct KeyFigure {
  enum class State : std::uint8_t { kNeutral, kGood, kBad };

  std::string title, value, note;
  State state = State::kNeutral;
  std::optional<double> share_of_limit;
  std::string figure;  ///< the key that `explain` takes; may be empty
};

/// Returns the cost range, saving, worst-year wait and power of one of the `options`. A plan without jobs has the
/// volume of its services in place of the wait.
[[nodiscard]] std::vector<KeyFigure> key_figures(const Comparison& comparison,
                                                 const std::vector<OptionSummary>& options,
                                                 const OptionSummary& option);

/// Tabulates the key figures of the leading option. The table is empty if no option is feasible.
[[nodiscard]] TextTable key_figure_table(const Comparison& comparison);

}  // namespace rackcast
