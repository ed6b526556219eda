#include "simcore/documents/platform_export.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/calibration/measured.hpp"
#include "simcore/documents/simgrid_xml.hpp"
#include "simcore/planning/comparison/purchase.hpp"
#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/plan/prices.hpp"

namespace rackcast {

std::vector<std::string> platform_names(const Plan& plan) {
  std::vector<std::string> names(plan.candidates.size());
  std::ranges::transform(plan.candidates, names.begin(), &Candidate::name);
  if (plan.existing) names.emplace_back(kBaselineName);
  if (names.empty()) throw InputError("the plan has no hardware to export. Add a candidate or an existing estate.");
  return names;
}

std::string export_platform(const Plan& plan, const Catalog& base, const std::optional<std::string>& candidate,
                            std::optional<int> year) {
  const std::vector<std::string> names = platform_names(plan);
  std::string name = candidate.value_or(names.front());
  if (plan.existing && name == "baseline" && std::ranges::count(names, name) == 0) name = kBaselineName;
  if (std::ranges::count(names, name) == 0) throw InputError(unknown("candidate", name, names));
  const auto found = std::ranges::find(plan.candidates, name, &Candidate::name);
  const MeasuredCatalog hardware = with_profiles(*catalog_of(plan, base), plan.profiles);
  const auto fleet = fleet_of(plan, found != plan.candidates.end() ? *found : baseline_candidate(), hardware.catalog);
  const int chosen = year.value_or(fleet->first_year_in_service());
  const int last = fleet->periods().back().year;
  if (chosen < 1 || chosen > last)
    throw InputError(fmt::format("the plan has no year {}. Give a year from 1 to {}.", chosen, last));
  const Cluster& cluster = *fleet->periods_in(chosen).back().cluster;
  if (cluster.nodes() + cluster.cpu_nodes() == 0) {
    throw InputError(
        fmt::format("{} has no nodes in service at the end of year {}. Give another year.", in_quotes(name), chosen));
  }
  return simgrid_xml(cluster, hardware.catalog, fmt::format("{}, year {}", name, chosen));
}

}  // namespace rackcast
