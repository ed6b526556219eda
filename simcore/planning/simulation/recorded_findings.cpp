// Reports which GPUs a trace's jobs are taken to have run on, and what is doubtful about that.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/simulation/demand.hpp"
#include "simcore/planning/simulation/recorded_hardware.hpp"

namespace rackcast {
namespace {

constexpr std::size_t kMostNamesListed = 20;  // a column that is read as the GPU type by mistake has thousands
constexpr const char* kByTypePath = "workload.recorded_on.by_type";

std::vector<std::string> first_names(const std::set<std::string>& names) {
  std::vector<std::string> list(names.begin(), names.end());
  list.resize(std::min(list.size(), kMostNamesListed));
  return list;
}

void find_unused_keys(const std::map<std::string, std::string>& stated, std::set<std::string> known, const char* path,
                      std::vector<Finding>& findings) {
  known.erase("");
  std::set<std::string> unused;
  for (const auto& [key, id] : stated) {
    if (std::ranges::count(known, lowercase(key), lowercase) == 0) unused.insert(key);
  }
  if (unused.empty()) return;
  findings.push_back({code::kUnusedRecordedKeys,
                      Severity::kWarning,
                      path,
                      {{"keys", first_names(unused)}, {"known", first_names(known)}}});
}

}  // namespace

std::vector<Assumption> RecordedHardware::assumptions(const std::vector<RecordedNode>& nodes) const {
  std::vector<Assumption> all;
  const auto note = [&](bool is_assumed, const std::string& name, const std::string& value) {
    if (is_assumed) all.push_back({"Recorded on: " + name, value, Provenance::rule()});
  };
  const RecordedNode usual = reference_node();
  note(!on_.gpu, "GPU", reference_->id);
  note(!on_.gpus_per_node, "GPUs per node", std::to_string(usual.gpus));
  note(!on_.fabric, "fabric", usual.fabric->name);
  note(!on_.nics_per_node, "NICs per node", std::to_string(usual.nics));

  std::map<std::pair<std::string, std::string>, std::size_t> jobs;  // by what identifies them, and their GPU
  for (const auto& [labels, origin] : origins_) {
    if (origin.basis == Basis::kMatchedType)
      jobs[{"GPU type " + in_quotes(origin.type), origin.gpu->id}] += origin.jobs;
    if (origin.basis == Basis::kEstatePartition || (origin.basis == Basis::kDefault && origin.gpu != reference_))
      jobs[{"partition " + in_quotes(origin.partition), origin.gpu->id}] += origin.jobs;
  }
  for (const auto& [names, count] : jobs)
    note(all.size() < 2 * kMostNamesListed, names.first,
         fmt::format("{}, for {}", names.second, counted(count, "job")));
  for (const RecordedNode& node : nodes) {
    note(node != usual, fmt::format("{} x {} node", node.gpus, node.gpu->id),
         fmt::format("{} on {}{}", counted(static_cast<std::size_t>(node.nics), "NIC"), node.fabric->name,
                     node.is_in_estate ? ", as in the existing estate" : ""));
  }
  return all;
}

std::vector<Finding> RecordedHardware::type_findings() const {
  std::vector<Finding> findings;
  std::set<std::pair<std::string, std::string>> matched;
  std::set<std::string> ambiguous;
  std::set<std::string> unmatched;
  std::set<std::string> stand_ins;
  std::size_t unmatched_jobs = 0;
  for (const auto& [labels, origin] : origins_) {
    if (origin.basis == Basis::kMatchedType && matched.size() < kMostNamesListed)
      matched.emplace(origin.type, origin.gpu->id);
    if (!origin.alternatives.empty() && ambiguous.size() < kMostNamesListed && ambiguous.insert(origin.type).second) {
      std::vector<std::string> others(origin.alternatives.size());
      std::ranges::transform(origin.alternatives, others.begin(), &Gpu::id);
      findings.push_back({code::kGpuTypeAmbiguous,
                          Severity::kWarning,
                          kByTypePath,
                          {{"type", origin.type}, {"gpu", origin.gpu->id}, {"alternatives", others}}});
    }
    if (!origin.type.empty() && (origin.basis == Basis::kDefault || origin.basis == Basis::kEstatePartition)) {
      unmatched.insert(origin.type);
      stand_ins.insert(origin.gpu->id);
      unmatched_jobs += origin.jobs;
    }
  }
  if (!unmatched.empty()) {
    findings.push_back({code::kGpuTypesUnmatched,
                        Severity::kWarning,
                        kByTypePath,
                        {{"types", first_names(unmatched)},
                         {"jobs", static_cast<double>(unmatched_jobs)},
                         {"gpus", first_names(stand_ins)}}});
  }
  std::vector<std::string> types;
  std::vector<std::string> gpus;
  for (const auto& [type, gpu] : matched) {
    types.push_back(type);
    gpus.push_back(gpu);
  }
  if (!matched.empty())
    findings.push_back({code::kGpuTypesMatched, Severity::kNote, kByTypePath, {{"types", types}, {"gpus", gpus}}});
  return findings;
}

std::vector<Finding> RecordedHardware::findings() const {
  std::vector<Finding> findings = type_findings();
  std::set<std::string> types;
  std::set<std::string> partitions;
  std::size_t guessed = 0;
  bool all_guessed = true;
  for (const auto& [labels, origin] : origins_) {
    types.insert(origin.type);
    partitions.insert(origin.partition);
    guessed += origin.basis == Basis::kDefault && origin.type.empty() ? origin.jobs : 0;
    all_guessed = all_guessed && origin.basis == Basis::kDefault && origin.gpu == reference_;
  }
  find_unused_keys(on_.by_type, types, kByTypePath, findings);
  find_unused_keys(on_.by_partition, partitions, "workload.recorded_on.by_partition", findings);
  if (on_.gpu || (guessed == 0 && !all_guessed) || estate_gpus().size() == 1) return findings;
  Finding assumed{code::kRecordedGpuAssumed, Severity::kWarning, "workload.recorded_on.gpu", {{"gpu", reference_->id}}};
  if (guessed > 0 && (!all_guessed || !estate_.groups.empty()))
    assumed.arguments.emplace("jobs", static_cast<double>(guessed));
  findings.insert(findings.begin(), std::move(assumed));
  return findings;
}

}  // namespace rackcast
