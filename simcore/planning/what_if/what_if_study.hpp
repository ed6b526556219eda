#pragma once

#include "simcore/planning/what_if/what_if.hpp"
#include "simcore/simulator.hpp"

namespace rackcast {

/// Works as `what_if_controls`, and also finds the flips of growth, to one percentage point, and of the node count.
/// Those take replays. Throws InputError for a plan that cannot be compared.
[[nodiscard]] std::vector<WhatIfControl> search_what_ifs(const Plan& plan, const Comparison& comparison,
                                                         std::optional<std::size_t> candidate, const Trace& trace,
                                                         const Catalog& base, Simulator& simulator,
                                                         const Progress& progress = {});

/// Returns the index of the candidate whose nodes vary by default: the best to buy, or else the nearest to feasible, or
/// else the first. It is one that buys GPU nodes.
[[nodiscard]] std::optional<std::size_t> candidate_to_vary(const Plan& plan, const Comparison& comparison,
                                                           const Catalog& base);

}  // namespace rackcast
