#pragma once

#include "simcore/planning/comparison/cloud/providers.hpp"
#include "simcore/planning/comparison/cloud/rent_curve.hpp"
#include "simcore/planning/comparison/evaluate_plan.hpp"
#include "simcore/planning/comparison/forecast.hpp"
#include "simcore/planning/simulation/candidate_simulation.hpp"

namespace rackcast {

namespace code {
/// Passes on a warning from the reader or the audit of the trace. Argument: message.
inline constexpr const char* kTraceFileWarning = "trace-warning";
/// Passes on a warning from the reader of the Slurm configuration. Argument: message.
inline constexpr const char* kSlurmFileWarning = "slurm-warning";
/// Passes on a caveat from the reader of a service's model. Arguments: service, message.
inline constexpr const char* kModelFileWarning = "model-warning";
/// The trace is anonymised, so its accounts, partitions and QoS match none of the site's. No arguments.
inline constexpr const char* kAnonymisedAccounts = "anonymised-accounts";
}  // namespace code

/// Evaluates candidates against one plan. It holds what they have in common: the catalogue, the site, the demand and
/// the cloud markets. Its results hold findings but no sentences. The constructor's arguments must outlive it.
class Evaluation {
 public:
  /// Throws InputError for a plan that cannot be compared. `grown` may hold later years of the same trace.
  Evaluation(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
             const GrownTraces* grown = nullptr, const Progress& progress = {});
  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;
  ~Evaluation() = default;

  [[nodiscard]] const Plan& plan() const { return costs_.plan; }
  /// Returns the plan's catalogue, with the calibration profiles of the candidates applied.
  [[nodiscard]] const Catalog& hardware() const { return hardware_.catalog; }
  [[nodiscard]] const Demand& demand() const { return demand_; }
  [[nodiscard]] const Audit& workload() const { return common_.workload; }
  [[nodiscard]] int years() const { return costs_.horizon.count(); }
  [[nodiscard]] Simulator& simulator() const { return simulator_; }
  [[nodiscard]] const CostModel& costs() const { return costs_; }
  /// Returns the object that runs and remembers this evaluation's replays.
  [[nodiscard]] Forecaster& forecaster() { return forecaster_; }
  [[nodiscard]] const Forecaster& forecaster() const { return forecaster_; }
  /// Gathers the inputs for one replay of `demand` on `cluster`.
  [[nodiscard]] Trial trial(const Candidate& candidate, const Cluster& cluster, const Demand& demand) const;

  /// Extends each forecast to `last_year`, replaying only the years that it lacks.
  void simulate(const std::vector<CandidateForecast*>& forecasts, int last_year, const Progress& progress);
  /// Prices and checks one candidate. Its forecast must cover every year.
  [[nodiscard]] CandidateResult price(const CandidateForecast& forecast) const;
  /// Builds the comparison of priced candidates: ranks them, and adds the plan's assumptions and findings.
  [[nodiscard]] Comparison conclude(std::vector<CandidateResult> candidates) const;
  /// Simulates, prices and ranks the plan's own candidates, with the baseline. See CandidateForecast for `costs_only`.
  [[nodiscard]] Comparison compare(bool costs_only, const Progress& progress = {}, const YearListener& on_year = {});
  /// Simulates and prices buying nothing, so that `conclude` includes it. Does nothing without an existing estate.
  void add_baseline(const Progress& progress = {});
  /// Leaves out what no scenario of an uncertainty analysis reads: the exact break-even utilisation, and the hybrid.
  void treat_as_scenario() {
    costs_.cloud_price_at = nullptr;
    is_scenario_ = true;
  }

 private:
  void open_clouds(const Progress& progress);
  /// Sums up a year that all the forecasts have. With an existing estate, the last of them is the baseline's.
  [[nodiscard]] FinishedYear finished_year(const std::vector<CandidateForecast>& forecasts, int year) const;
  /// Sets the baseline, and the option of renting beside it. That needs another replay if the estate alone will not do.
  void set_baseline(CandidateResult baseline, bool costs_only);
  /// Prices a candidate that has been given a bursting rule. Returns nothing if the simulation fails.
  [[nodiscard]] std::optional<CandidateResult> with_bursting(Candidate candidate, bool costs_only);
  /// Adds a bursting rule to the cheapest candidate that lacks only capacity, if that may beat the ranked ones.
  [[nodiscard]] std::optional<HybridOption> try_hybrid(const Comparison& result);

  const Catalog& base_;
  Simulator& simulator_;
  std::shared_ptr<const Catalog> catalog_;
  Site site_;
  MeasuredCatalog hardware_, recorded_;
  CostModel costs_;
  Demand demand_;
  SchedulerSpec scheduler_;
  std::vector<Service> services_;
  Forecaster forecaster_;
  RentCurve rent_curve_{costs_, demand_, simulator_};
  std::vector<ProviderCost> unpriced_;
  bool is_scenario_ = false;
  Comparison common_;  // the parts of the result that do not depend on the candidates
};

}  // namespace rackcast
