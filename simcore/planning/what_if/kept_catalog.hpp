#pragma once

#include <memory>

#include "simcore/planning/plan/plan.hpp"

namespace rackcast {

/// Works as `catalog_of`, but builds the catalogue again only when the prices differ from those of the last call.
/// `base` must outlive the result.
[[nodiscard]] std::shared_ptr<const Catalog> kept_catalog_of(const Plan& plan, const Catalog& base);

}  // namespace rackcast
