#include "simcore/reports/studies/recorded_gpu_text.hpp"

#include <fmt/core.h>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/simulation/recorded_hardware.hpp"

namespace rackcast {
namespace {

std::string quoted_trace_names(std::vector<std::string> names, const char* conjunction) {
  for (std::string& name : names) name = in_quotes(name);
  return listed(names, conjunction);
}

std::string gpu_matches_text(const Finding& finding) {
  std::vector<std::string> matches = finding.words("types");
  for (std::size_t index = 0; index < matches.size(); ++index)
    matches[index] = fmt::format("{} as {}", in_quotes(matches[index]), finding.words("gpus").at(index));
  return fmt::format("Each job keeps the GPU that it ran on. The trace's GPU types are read by name: {}.",
                     listed(matches, "and"));
}

std::string unused_gpu_keys_text(const Finding& finding) {
  const std::vector<std::string> known = finding.words("known");
  return fmt::format(
      "No job with GPUs has the {} {}, so that entry of workload.recorded_on has no effect. {}",
      finding.path.ends_with("by_partition") ? "partition" : "GPU type",
      quoted_trace_names(finding.words("keys"), "or"),
      known.empty() ? "The trace names none." : "The trace has " + quoted_trace_names(known, "and") + '.');
}

}  // namespace

std::string describe_recorded_gpus(const Finding& finding) {
  if (finding.code == code::kGpuTypesMatched) return gpu_matches_text(finding);
  if (finding.code == code::kUnusedRecordedKeys) return unused_gpu_keys_text(finding);
  if (finding.code == code::kGpuTypeAmbiguous) {
    return fmt::format("The GPU type {} is read as {}, but may be {}. Name its GPU in workload.recorded_on.by_type.",
                       in_quotes(finding.word("type")), finding.word("gpu"),
                       listed(finding.words("alternatives"), "or"));
  }
  const std::string jobs = counted(static_cast<std::size_t>(finding.number("jobs")), "job");
  if (finding.code == code::kGpuTypesUnmatched) {
    return fmt::format(
        "The GPU type {} matches no GPU of the catalogue, so {} is assumed for {}. Name the closest GPU in "
        "workload.recorded_on.by_type.",
        quoted_trace_names(finding.words("types"), "or"), listed(finding.words("gpus"), "or"), jobs);
  }
  return fmt::format(
      "For {}, neither a GPU type nor a partition says which GPU was used. The site's main GPU, {}, is assumed where "
      "the partition has it. Set workload.recorded_on.gpu or by_partition.",
      jobs, finding.word("gpu"));
}

}  // namespace rackcast
