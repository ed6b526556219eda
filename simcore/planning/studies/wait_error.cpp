#include "simcore/planning/studies/wait_error.hpp"

#include <cmath>

#include "simcore/planning/backtest/replay_problem.hpp"
#include "simcore/planning/studies/study_codes.hpp"

namespace rackcast {
namespace {

/// Replays the recorded jobs with the availability that the forecast has. Returns nothing if they cannot be tested.
std::optional<WaitError> backtest_error(const Plan& plan, const Trace& trace, const Catalog& base,
                                        Simulator& simulator) {
  if (!has_replay_machine(plan) || plan.workload.traces.empty()) return std::nullopt;
  Plan recorded = as_recorded(plan);
  recorded.scheduler.config.availability = plan.scheduler.config.availability;
  const Trace reloaded = recorded.workload == plan.workload ? Trace{} : load_workload(recorded.workload);
  const Trace& jobs = recorded.workload == plan.workload ? trace : reloaded;
  if (std::ranges::none_of(jobs.jobs, [](const Job& job) { return job.wait > Seconds{}; })) return std::nullopt;
  const ReplayProblem replay = build_replay_problem(jobs, replay_request_of(recorded, base, true));
  const Backtest backtest = tabulate_backtest(jobs, replay, run_replays(replay.problem, 1, simulator, {}));
  return backtest.overall.jobs > 0 ? std::optional(backtest.error) : std::nullopt;
}

}  // namespace

Band widened(const Band& band, double low, double high) {
  if (band.p50 <= 0) return {band.p10, band.p50, band.p90 * high};
  const auto distance = [&](double point, double factor) {
    return std::hypot(std::log(point / band.p50), std::log(factor));
  };
  return {band.p10 > 0 ? band.p50 * std::exp(-distance(band.p10, low)) : 0, band.p50,
          band.p50 * std::exp(distance(band.p90, high))};
}

void add_wait_error(Uncertainty& uncertainty, const Plan& plan, const Trace& trace, const Catalog& base,
                    Simulator& simulator) {
  if (trace.jobs.empty()) return;
  const std::optional<double>& stated = plan.uncertainty.waits;
  const std::optional<WaitError> error =
      stated ? WaitError{.low = 1 / (1 + *stated), .high = 1 + *stated} : backtest_error(plan, trace, base, simulator);
  if (!error) {
    uncertainty.findings.push_back({code::uncertainty::kWaitErrorUnknown, Severity::kNote, "uncertainty.waits"});
    return;
  }
  const auto widen = [&](CandidateRange& range) {
    for (Band* band : {&range.mean_wait, &range.p95_wait, &range.worst_p95_wait})
      *band = widened(*band, error->low, error->high);
  };
  std::ranges::for_each(uncertainty.candidates, widen);
  if (uncertainty.baseline) widen(*uncertainty.baseline);
  uncertainty.findings.push_back(
      {code::uncertainty::kWaitError,
       Severity::kNote,
       "uncertainty.waits",
       {{"low", error->low}, {"high", error->high}, {"source", stated ? "plan" : "backtest"}}});
}

}  // namespace rackcast
