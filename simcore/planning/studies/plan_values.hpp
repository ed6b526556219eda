#pragma once

#include <string>
#include <utility>
#include <vector>
#include "simcore/planning/plan/plan.hpp"

namespace rackcast {

/// The path of a plan key, such as `candidates[0].nodes[*].count`, and a value as a user would type it.
using Assignment = std::pair<std::string, std::string>;

/// Returns a copy of the plan with each value set at its path. `[*]` selects every item of a list, and the value `null`
/// unsets a key. Throws InputError if a path does not exist or the resulting plan is invalid.
[[nodiscard]] Plan with_values(const Plan& plan, const std::vector<Assignment>& values, const Catalog& base);

}  // namespace rackcast
