#include "simcore/estimating/calibrated_estimates.hpp"

#include <set>
#include "simcore/estimating/estimate_codes.hpp"

namespace rackcast {
namespace {

Finding uncalibrated_speed(const TrainingEstimate& estimate) {
  return {.code = code::estimate::kUncalibratedTraining,
          .severity = Severity::kNote,
          .arguments{{"tokens_per_s", estimate.tokens_per_s}}};
}

Finding uncalibrated_speed(const InferenceEstimate& estimate) {
  return {.code = code::estimate::kUncalibratedInference,
          .severity = Severity::kNote,
          .arguments{{"output_tokens_per_s", estimate.output_tokens_per_s},
                     {"gpus", static_cast<double>(estimate.gpus)},
                     {"tpot_ms", estimate.tpot_ms}}};
}

/// Lists the measured values that apply to the estimate's hardware, and adds findings about the profiles.
void record_profiles(const MeasuredCatalog& measured, const Fields& question, const Catalog& catalog,
                     Estimate& estimate) {
  std::set<std::string> warned;
  for (const std::string& warning : measured.warnings) {
    if (warned.insert(warning).second)
      estimate.findings.push_back({.code = code::estimate::kProfileWarning, .arguments{{"message", warning}}});
  }
  const Hardware hardware = read_hardware(question, catalog);
  const bool uses_fabric = estimate.gpus > hardware.gpus_per_node && !question.has("node_gbps");
  std::set<std::string> unused;
  for (const ValueChange& change : measured.changes) {
    if (change.id == estimate.gpu || (uses_fabric && change.id == hardware.fabric.id)) {
      estimate.measured.push_back(change);
    } else {
      unused.insert(change.id);
    }
  }
  if (!unused.empty())
    estimate.findings.push_back(
        {.code = code::estimate::kProfileUnused, .arguments{{"ids", std::vector(unused.begin(), unused.end())}}});
}

template <typename Predict>
auto predict_with_profiles(Predict predict, const Fields& question, const Catalog& catalog,
                           const std::vector<std::filesystem::path>& profiles, Simulator& simulator) {
  const std::vector<Fields> cases{question};
  const MeasuredCatalog measured = with_profiles(catalog, profiles);
  auto estimate = predict(cases, measured.catalog, simulator).front();
  record_profiles(measured, question, catalog, estimate);
  if (!estimate.measured.empty())
    estimate.findings.push_back(uncalibrated_speed(predict(cases, catalog, simulator).front()));
  return estimate;
}

}  // namespace

TrainingEstimate predict_calibrated_training(const Fields& question, const Catalog& catalog,
                                             const std::vector<std::filesystem::path>& profiles, Simulator& simulator) {
  return predict_with_profiles(predict_training, question, catalog, profiles, simulator);
}

InferenceEstimate predict_calibrated_inference(const Fields& question, const Catalog& catalog,
                                               const std::vector<std::filesystem::path>& profiles,
                                               Simulator& simulator) {
  return predict_with_profiles(predict_inference, question, catalog, profiles, simulator);
}

}  // namespace rackcast
