#include "simcore/compat/acceptance.hpp"

namespace rackcast {

Acceptance accept_for_plan(const std::vector<Readings>& files, const Plan& plan,
                           const std::optional<std::string>& candidate, const std::optional<std::string>& gpu,
                           const Catalog& catalog) {
  return accept(files, order_in_plan(files, plan, candidate, gpu, catalog), catalog);
}

}  // namespace rackcast
