#include "simcore/compat/estimate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "hardware_db/support/text.hpp"

namespace rackcast {

namespace {

using CaseIds = std::set<std::string>;

std::vector<ValueChange> values_in_case(const CaseIds& ids, const MeasuredCatalog& measured, const char* whose,
                                        std::vector<std::string>& warnings) {
  for (const std::string& warning : measured.warnings) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
  std::vector<ValueChange> used;
  CaseIds unused;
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

template <typename Result, typename Run, typename Describe>
Result calibrated(const Fields& question, const Catalog& catalog, const std::vector<std::filesystem::path>& profiles,
                  Run run, Describe describe) {
  const MeasuredCatalog measured = with_profiles(catalog, profiles);
  Result result = run(measured.catalog).front();
  if (profiles.empty()) return result;
  const Hardware hardware = read_hardware(question, catalog);
  CaseIds ids{result.gpu};
  if (result.gpus > hardware.gpus_per_node && !question.has("node_gbps")) ids.insert(hardware.fabric.id);
  result.measured = values_in_case(ids, measured, "this case does not use", result.notes);
  if (!result.measured.empty())
    result.summary.push_back(fmt::format("That is with measured values. With the catalogue alone it is {}.",
                                         describe(run(catalog).front())));
  return result;
}

}  // namespace

TrainingEstimate calibrated_training(const Fields& question, const Catalog& catalog,
                                     const std::vector<std::filesystem::path>& profiles, Simulator& simulator) {
  return calibrated<TrainingEstimate>(
      question, catalog, profiles, [&](const Catalog& in) { return estimate_training({question}, in, simulator); },
      [](const TrainingEstimate& before) { return grouped(before.tokens_per_s) + " tokens/s"; });
}

InferenceEstimate calibrated_inference(const Fields& question, const Catalog& catalog,
                                       const std::vector<std::filesystem::path>& profiles, Simulator& simulator) {
  return calibrated<InferenceEstimate>(
      question, catalog, profiles, [&](const Catalog& in) { return estimate_inference({question}, in, simulator); },
      [](const InferenceEstimate& before) {
        return fmt::format("{} output tokens/s on {}, at {:.1f} ms a token", grouped(before.output_tokens_per_s),
                           counted(static_cast<std::size_t>(before.gpus), "GPU"), before.tpot_ms);
      });
}

}  // namespace rackcast
