#pragma once

#include "simcore/compat/study.hpp"
#include "simcore/planning/studies/search/explorer.hpp"
#include "simcore/planning/studies/search/optimize.hpp"

namespace rackcast {

/// Runs `search_designs`, and writes the sentences. Throws InputError.
[[nodiscard]] Comparison optimize(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                                  const Progress& progress = {});

/// Runs `find_binding_limit`, and writes its sentence.
[[nodiscard]] Found describe_find(const Design& design, const Explorer& explorer, const Sketcher& sketcher,
                                  const Plan& plan);

/// Runs `add_search_advice`. `obstacle` is a clause that says why no design does the work, or is empty.
void describe_search(const Plan& plan, const std::string& obstacle, Comparison& result);

}  // namespace rackcast
