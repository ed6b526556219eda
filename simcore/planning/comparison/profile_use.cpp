#include "simcore/planning/comparison/profile_use.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

using Ids = std::set<std::string>;

std::vector<ValueChange> values_for(const Ids& ids, const MeasuredCatalog& measured, const char* whose,
                                    std::vector<std::string>& warnings) {
  for (const std::string& warning : measured.warnings) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
  std::vector<ValueChange> used;
  Ids unused;
  for (const ValueChange& change : measured.changes) {
    if (ids.contains(change.id)) {
      used.push_back(change);
    } else {
      unused.insert(change.id);
    }
  }
  if (!unused.empty())
    warnings.push_back(fmt::format("A profile measures {}, which {}, so those values are not used.",
                                   listed({unused.begin(), unused.end()}, "and"), whose));
  return used;
}

}  // namespace

void note_profiles(const Plan& plan, const MeasuredCatalog& hardware, const MeasuredCatalog& recorded,
                   Comparison& result) {
  const RecordedOn& on = plan.workload.recorded_on;
  if (plan.profiles.empty() && on.profiles.empty()) return;
  Ids ids;
  for (const Candidate& candidate : plan.candidates) {
    const Cluster cluster = resolve_cluster(candidate.cluster, hardware.catalog);
    for (const NodeGroup& group : cluster.groups) ids.insert(group.gpu->id);
    for (const Storage& storage : cluster.storage) ids.insert(storage.tier->id);
    if (cluster.nodes() > 1) ids.insert(cluster.fabric->id);
  }
  CalibrationEffect& effect = result.calibration.emplace(
      CalibrationEffect{values_for(ids, hardware, "no candidate has", result.warnings),
                        values_for({result.reference_gpu, on.fabric.value_or(kDefaultFabric)}, recorded,
                                   "the trace was not recorded on", result.warnings)});
  for (const auto& [prefix, values] : {std::pair{"", &effect.values}, {"Recorded on ", &effect.recorded_values}}) {
    for (const ValueChange& value : *values)
      result.assumptions.push_back({fmt::format("{}{}: {}", prefix, value.id, value.name),
                                    fmt::format("{:.4g} {}", value.after, value.unit), value.provenance,
                                    value.unit == "W" ? "power" : "speed"});
  }
  if (on.profiles.empty() && std::ranges::count(effect.values, result.reference_gpu, &ValueChange::id) > 0) {
    result.warnings.push_back(fmt::format(
        "The trace was recorded on {} too, which is taken to run as the catalogue says. If the profile is of that "
        "machine, also name it in workload.recorded_on.profile.",
        result.reference_gpu));
  }
}

}  // namespace rackcast
