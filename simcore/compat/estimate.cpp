#include "simcore/compat/estimate.hpp"

#include "simcore/estimating/calibrated_estimates.hpp"
#include "simcore/reports/studies/estimate_text.hpp"

namespace rackcast {

TrainingCase read_training_case(const Fields& fields, const Catalog& catalog) {
  TrainingCase question = parse_training_case(fields, catalog);
  question.notes = estimate_notes(case_caveats(question, fields));
  return question;
}

std::vector<TrainingEstimate> estimate_training(const std::vector<Fields>& cases, const Catalog& catalog,
                                                Simulator& simulator) {
  std::vector<TrainingEstimate> estimates = predict_training(cases, catalog, simulator);
  for (TrainingEstimate& estimate : estimates) narrate(estimate);
  return estimates;
}

TrainingEstimate calibrated_training(const Fields& question, const Catalog& catalog,
                                     const std::vector<std::filesystem::path>& profiles, Simulator& simulator) {
  TrainingEstimate estimate = predict_calibrated_training(question, catalog, profiles, simulator);
  narrate(estimate);
  return estimate;
}

InferenceCase read_inference_case(const Fields& fields, const Catalog& catalog) {
  InferenceCase question = parse_inference_case(fields, catalog);
  question.notes = estimate_notes(case_caveats(question, fields));
  return question;
}

std::vector<InferenceEstimate> estimate_inference(const std::vector<Fields>& cases, const Catalog& catalog,
                                                  Simulator& simulator) {
  std::vector<InferenceEstimate> estimates = predict_inference(cases, catalog, simulator);
  for (InferenceEstimate& estimate : estimates) narrate(estimate);
  return estimates;
}

InferenceEstimate calibrated_inference(const Fields& question, const Catalog& catalog,
                                       const std::vector<std::filesystem::path>& profiles, Simulator& simulator) {
  InferenceEstimate estimate = predict_calibrated_inference(question, catalog, profiles, simulator);
  narrate(estimate);
  return estimate;
}

CasesReport report_on(Subject subject, const FieldTable& table) {
  CasesReport report = check_case_table(subject, table);
  narrate(report);
  return report;
}

}  // namespace rackcast
