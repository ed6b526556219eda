#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simcore/planning/plan/plan.hpp"

namespace rackcast {

/// Lists the names whose hardware can be exported: the candidates, and then the existing estate with nothing added.
/// Throws InputError if there are none.
[[nodiscard]] std::vector<std::string> platform_names(const Plan& plan);

/// Returns a SimGrid platform file with the hardware that is in service at the end of a year, including the existing
/// estate. The defaults are the first of `platform_names` and its first year in service. Throws InputError.
[[nodiscard]] std::string export_platform(const Plan& plan, const Catalog& base,
                                          const std::optional<std::string>& candidate, std::optional<int> year);

}  // namespace rackcast
