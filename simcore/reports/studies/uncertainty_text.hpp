#pragma once

#include "simcore/planning/results/result.hpp"

namespace rackcast {

/// Returns an input's label, such as "Cloud prices".
[[nodiscard]] std::string input_label(Input input);

/// Returns a shifted value in words, such as "20% higher" or "25% per year". `value` is as in `Swing::low_value`.
[[nodiscard]] std::string shifted_value_text(Input input, double value, bool is_upward);

/// Writes the text of each finding, the summary, the labels of the sensitivity analysis, and the names of the options.
void narrate(Uncertainty& uncertainty, const std::string& currency);

/// Narrates `uncertainty` and stores it in the comparison, whose assumptions gain the default spreads that were used.
void attach_uncertainty(Comparison& comparison, Uncertainty uncertainty);

}  // namespace rackcast
