#include "simcore/planning/comparison/calibration_effect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/simulation/recorded_hardware.hpp"

namespace rackcast {
namespace {

std::set<std::string> hardware_of_candidates(const Plan& plan, const Catalog& catalog) {
  std::set<std::string> ids;
  for (const Candidate& candidate : plan.candidates) {
    const Cluster cluster = resolve_cluster(undated(with_estate(plan, candidate).cluster), catalog);
    for (const NodeGroup& group : cluster.groups) ids.insert(group.gpu->id);
    for (const Storage& storage : cluster.storage) ids.insert(storage.tier->id);
    for (const ComputeFabric& fabric : cluster.fabrics) {
      if (fabric.size.switches() > 0) ids.insert(fabric.fabric->id);
    }
  }
  return ids;
}

std::set<std::string> hardware_of_trace(const Plan& plan, const Comparison& result, const Catalog& catalog) {
  const RecordedOn& on = plan.workload.recorded_on;
  const Cluster estate = estate_as_recorded(plan, catalog);
  std::set<std::string> ids{result.reference_gpu};
  if (on.fabric || !plan.existing) ids.insert(on.fabric.value_or(kDefaultFabric));
  for (const NodeGroup& group : estate.groups) ids.insert({group.spec.gpu, estate.fabrics[group.fabric].fabric->id});
  for (const auto* stated : {&on.by_type, &on.by_partition}) {
    for (const auto& [name, gpu] : *stated) ids.insert(gpu);
  }
  for (const Finding& finding : result.findings) {
    if (finding.code == code::kGpuTypesMatched) ids.insert(finding.words("gpus").begin(), finding.words("gpus").end());
  }
  return ids;
}

/// Returns the measured values that concern the catalogue entries in `ids`. Adds the profiles' own warnings to
/// `findings`, once each. If values are left over, also adds a warning with `unused_code`. All get `path`.
std::vector<ValueChange> measured_values_for(const std::set<std::string>& ids, const MeasuredCatalog& measured,
                                             const char* unused_code, const std::string& path,
                                             std::vector<Finding>& findings) {
  for (const std::string& message : measured.warnings) {
    Finding warning{code::kProfileFileWarning, Severity::kWarning, path, {{"message", message}}};
    const auto repeats = [&](const Finding& f) { return f.code == warning.code && f.arguments == warning.arguments; };
    if (std::ranges::none_of(findings, repeats)) findings.push_back(std::move(warning));
  }
  std::vector<ValueChange> used;
  std::set<std::string> unused;
  for (const ValueChange& change : measured.changes) {
    if (ids.contains(change.id)) {
      used.push_back(change);
    } else {
      unused.insert(change.id);
    }
  }
  if (!unused.empty())
    findings.push_back({unused_code, Severity::kWarning, path, {{"ids", std::vector(unused.begin(), unused.end())}}});
  return used;
}

}  // namespace

void record_calibration(const Plan& plan, const MeasuredCatalog& hardware, const MeasuredCatalog& recorded,
                        Comparison& result) {
  constexpr const char* kTraceProfilePath = "workload.recorded_on.profile";
  const RecordedOn& on = plan.workload.recorded_on;
  if (plan.profiles.empty() && on.profiles.empty()) return;
  const CalibrationEffect& effect = result.calibration.emplace(
      CalibrationEffect{measured_values_for(hardware_of_candidates(plan, hardware.catalog), hardware,
                                            code::kProfileUnusedByCandidates, "profile", result.findings),
                        measured_values_for(hardware_of_trace(plan, result, recorded.catalog), recorded,
                                            code::kProfileUnusedByTrace, kTraceProfilePath, result.findings)});
  for (const auto& [prefix, values] : {std::pair{"", &effect.values}, {"Recorded on ", &effect.recorded_values}}) {
    for (const ValueChange& value : *values)
      result.assumptions.push_back({fmt::format("{}{}: {}", prefix, value.id, value.name),
                                    fmt::format("{:.4g} {}", value.after, value.unit), value.provenance,
                                    value.field.ends_with("_w") ? "power" : "speed"});
  }
  if (on.profiles.empty() && std::ranges::count(effect.values, result.reference_gpu, &ValueChange::id) > 0)
    result.findings.push_back(
        {code::kTraceNotCalibrated, Severity::kWarning, kTraceProfilePath, {{"gpu", result.reference_gpu}}});
}

}  // namespace rackcast
