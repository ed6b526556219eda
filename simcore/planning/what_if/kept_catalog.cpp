#include "simcore/planning/what_if/kept_catalog.hpp"

#include <tuple>

#include "simcore/planning/plan/prices.hpp"

namespace rackcast {

std::shared_ptr<const Catalog> kept_catalog_of(const Plan& plan, const Catalog& base) {
  if (plan.catalog.empty() && !plan.prices) return {std::shared_ptr<const Catalog>(), &base};
  thread_local std::tuple<std::vector<CatalogEntry>, std::optional<KeptPrices>, std::vector<CatalogEntry>> layers;
  thread_local std::shared_ptr<const Catalog> catalog;
  if (const auto wanted = std::tie(base.entries, plan.prices, plan.catalog); !catalog || layers != wanted) {
    catalog = catalog_of(plan, base);
    layers = wanted;
  }
  return catalog;
}

}  // namespace rackcast
