#pragma once

#include "simcore/planning/comparison/forecast.hpp"
#include "simcore/planning/simulation/candidate_simulation.hpp"

namespace rackcast {

/// All that a plan's candidates have in common: the catalogue, the site, the demand and the clouds. Its arguments must
/// outlive it.
class Study {
 public:
  /// Throws InputError for a plan that cannot be compared.
  Study(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator);
  Study(const Study&) = delete;
  Study& operator=(const Study&) = delete;
  ~Study() = default;

  [[nodiscard]] const Plan& plan() const { return pricing_.plan; }
  /// With the profiles of the candidates.
  [[nodiscard]] const Catalog& hardware() const { return hardware_.catalog; }
  [[nodiscard]] const Demand& demand() const { return demand_; }
  [[nodiscard]] const Audit& workload() const { return heading_.workload; }
  [[nodiscard]] int years() const { return pricing_.horizon.count(); }
  [[nodiscard]] Simulator& simulator() const { return simulator_; }
  [[nodiscard]] Trial trial(const Candidate& candidate, const Cluster& cluster, const Demand& demand) const;

  /// Replays the years up to `last_year` that the forecasts lack.
  void simulate(const std::vector<CandidateForecast*>& forecasts, int last_year, const Progress& progress);
  /// The forecast must have every year, and `simulate` must once have been asked for them all.
  [[nodiscard]] CandidateResult price(const CandidateForecast& forecast) const;
  [[nodiscard]] Comparison conclude(std::vector<CandidateResult> candidates) const;
  /// All three, for the plan's candidates. `costs_only` is as in a forecast.
  [[nodiscard]] Comparison compare(bool costs_only, const Progress& progress = {});

 private:
  const Catalog& base_;
  Simulator& simulator_;
  std::shared_ptr<const Catalog> catalog_;
  Site site_;
  MeasuredCatalog hardware_, recorded_;
  Pricing pricing_;
  Demand demand_;
  SchedulerSpec scheduler_;
  std::vector<Service> services_;
  Comparison heading_;
};

}  // namespace rackcast
