#pragma once

#include "simcore/planning/results/result.hpp"

namespace rackcast {

/// Writes the sentence that says why a design's limit binds.
void narrate(Found& found);

/// Returns the sentence for any finding of a search. Throws std::logic_error for a code that has none.
[[nodiscard]] std::string describe_search_finding(const Finding& finding);

/// Adds the search's conclusions to the recommendation, or replaces it with the limits to relax if there is no design.
/// `findings` are those of the search, with their texts.
void add_search_advice(const std::vector<Finding>& findings, Comparison& result);

/// Writes all the text of a result of `search_designs`: that of any comparison, and that of the search.
void narrate_search(Comparison& result);

}  // namespace rackcast
