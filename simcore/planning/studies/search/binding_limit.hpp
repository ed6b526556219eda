#pragma once

#include "simcore/planning/studies/search/explorer.hpp"

namespace rackcast {

/// Finds the limit that stops a design from growing by one node, or else from shrinking by one. The result has no text.
[[nodiscard]] Found find_binding_limit(const Design& design, const Explorer& explorer, const Sketcher& sketcher,
                                       const Plan& plan);

}  // namespace rackcast
