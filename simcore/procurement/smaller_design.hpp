#pragma once

#include <optional>

#include "simcore/planning/plan/plan.hpp"

namespace rackcast {

/// Returns the design that a funder would ask about: the same with one node fewer, or a single node with half the GPUs.
/// Returns nothing if the purchase cannot be made smaller.
[[nodiscard]] std::optional<Candidate> next_smaller_design(const Candidate& design, const Catalog& catalog);

}  // namespace rackcast
