#pragma once

#include "simcore/compat/compare.hpp"
#include "simcore/planning/comparison/evaluation.hpp"

namespace rackcast {

/// An Evaluation whose results come with their sentences.
class Study : public Evaluation {
 public:
  /// Throws InputError for a plan that cannot be compared.
  Study(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator);

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): models that take an Evaluation must get no sentences.
  [[nodiscard]] const Demand& demand() const { return narrated_demand_; }
  [[nodiscard]] CandidateResult price(const CandidateForecast& forecast) const;
  /// Leaves the candidates' own sentences as they are, and ranks them as `recommend` does.
  [[nodiscard]] Comparison conclude(std::vector<CandidateResult> candidates) const;
  [[nodiscard]] Comparison compare(bool costs_only, const Progress& progress = {});
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  Demand narrated_demand_;
};

/// Returns the result of `analyse_demand`, with its findings in words in `warnings`.
[[nodiscard]] Demand describe_demand(const Trace& trace, const WorkloadSpec& workload, const Catalog& catalog);

/// The members of a CostModel, with a `price` that also writes the candidate's violations and warnings.
struct Pricing {
  const Plan& plan;
  const Site& site;
  const Catalog& catalog;
  Horizon horizon;
  std::vector<CloudStudy> clouds;
  const Catalog& hardware;
  const Catalog& recorded;

  void price(const Purchase& purchase, const std::vector<CandidateYear>& years, CandidateResult& result) const;
};

/// Works as the overload that takes a CostModel.
void forecast_years(Pricing& pricing, const Demand& today, const SchedulerSpec& scheduler,
                    const std::vector<Service>& services, Simulator& simulator,
                    const std::vector<CandidateForecast*>& forecasts, int last_year, const Progress& progress);

}  // namespace rackcast
