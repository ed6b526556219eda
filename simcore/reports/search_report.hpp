#pragma once

#include "hardware_db/support/text_table.hpp"
#include "simcore/planning/studies/search/explorer.hpp"

// A search's findings, in words.
namespace rackcast {

/// The limit that keeps the design from growing, or else from shrinking.
[[nodiscard]] Found describe_find(const Design& design, const Explorer& explorer, const Sketcher& sketcher,
                                  const Plan& plan);

/// Adds the search's own sentences to those of the recommendation. `obstacle` is why no design does the work, if known.
void describe_search(const Plan& plan, const std::string& obstacle, Comparison& result);

/// Tabulates the Pareto front, with a row for each design.
[[nodiscard]] TextTable front_table(const Comparison& comparison);

}  // namespace rackcast
